import type { Log } from '../../../../decisions/index.js';
import type { Issue, Question } from '../../../../issues/index.js';

export const CRITERIA = ['consistency', 'simplicity', 'testability', 'risk'] as const;
export type Criterion = (typeof CRITERIA)[number];

/** Each from 0 to 3. For risk, 3 is the safest. */
export type Scores = Record<Criterion, number>;

export interface ScoredOption {
  readonly label: string;
  readonly title: string;
  readonly scores: Scores;
  readonly total: number;
  readonly evidence: string[];
  /** Why only a person may choose it: each names a required rule that it breaks, or a decision that rejected it. */
  readonly vetoes: string[];
  /** The ids of the entries that a model says it goes against. */
  readonly goes_against?: string[];
  /** What it would change in the architecture; absent when its text does not say. */
  readonly delta?: Record<string, unknown>;
}

export interface Scorecard {
  /** Who scored, in the shape of an entry's `decided_by`. */
  readonly by: { readonly kind: 'host'; readonly host: string; readonly model?: string };
  readonly options: ScoredOption[];
  /** The scorer found too little to go on, whatever the totals say. */
  readonly abstained: boolean;
  readonly reason: string;
}

/** What is scored, and what it is held against. */
export interface Subject {
  readonly issue: Pick<Issue, 'id' | 'title' | 'text'>;
  readonly question: Question;
  readonly log: Pick<Log, 'entries'>;
}

export function sumScores(scores: Scores): number {
  return CRITERIA.reduce((sum, criterion) => sum + scores[criterion], 0);
}

/** The question with all its options, as one text to search with. */
export function toSearchText({ text, options }: Question): string {
  return [text, ...options.map(({ title }) => title), ...options.map((option) => option.text)].join('\n');
}

/** Scores that are the same for every option tell a person nothing. */
export function hasTellingScores(options: readonly { readonly scores: Scores | null }[]): boolean {
  return new Set(options.map(({ scores }) => CRITERIA.map((criterion) => scores?.[criterion]).join())).size > 1;
}
