import type { Actor, Entry, EntryOption } from '../../../decisions/index.js';
import {
  findAllQuestions,
  type Issue,
  lastWordedQuestion,
  type Question,
  readBackground,
} from '../../../issues/index.js';
import type { FollowUp } from '../../follow-up.js';
import { FLAG_QUESTION } from './answer-command.js';
import { actorName } from './rationale.js';
import type { Scorecard, Scores } from './scoring/scorecard.js';
import type { Topic } from './topics.js';

/** Stands for the id of an entry that is only tried out. */
export const UNSAVED = 'unsaved-entry';

export interface OptionReport {
  readonly label: string;
  readonly title: string;
  /** Null until somebody has scored it. */
  readonly scores: Scores | null;
  readonly total: number | null;
  readonly evidence: readonly string[];
  readonly vetoes: readonly string[];
}

/** What a person needs to read before answering. */
export interface QuestionTexts {
  /** The question in full; `question` may be cut short. */
  readonly wording: string;
  /** What the issue or the agent says just before it, as Markdown. */
  readonly context: string;
  /** All that the issue says of each option, by label. */
  readonly option_texts: Readonly<Record<string, string>>;
}

/** Only a question that waits has its texts. */
export interface QuestionReport extends Partial<QuestionTexts> {
  /** What `--question` takes: `q1`, `q2`…, or `flag` for a set flag that no open options explain. */
  readonly id: string;
  readonly question: string;
  readonly hash: string;
  /** `decided` by this call, `answered` before it, or still `waiting`. */
  readonly state: 'decided' | 'answered' | 'waiting';
  readonly options: readonly OptionReport[];
  readonly selected: string | null;
  readonly reason: string;
  /** An answer that is none of the options. */
  readonly answer?: string;
  /** What the scores would choose, where the choice is left to a person. */
  readonly suggested?: string;
  readonly scored_by?: string;
  readonly decided_by?: Actor;
  /** The id of its log entry. */
  readonly entry?: string;
}

/** `question`, `options`, `selected` and `reason` are those of the question named, else the first that was open. */
export interface DecideReport extends FollowUp {
  readonly id: string;
  readonly question_id: string | null;
  readonly question: string | null;
  readonly options: readonly OptionReport[];
  readonly selected: string | null;
  readonly reason: string;
  readonly questions: readonly QuestionReport[];
  /** How many questions this call answered. */
  readonly decided: number;
  /** After this call. In a dry run, as it would be. */
  readonly flag_set: boolean;
  readonly dry_run: boolean;
}

export function decideReport(
  issue: Issue,
  questions: readonly QuestionReport[],
  dryRun: boolean,
  first = questions.find(({ state }) => state !== 'answered') ?? questions[0],
): DecideReport {
  return {
    id: issue.id,
    question_id: first?.id ?? null,
    question: first?.question ?? null,
    options: first?.options ?? [],
    selected: first?.selected ?? null,
    reason: first?.reason ?? 'It has no options, and decision_needed is not set.',
    questions: questions.map((question) => (question.state === 'waiting' ? withTexts(issue, question) : question)),
    decided: questions.filter(({ state }) => state === 'decided').length,
    flag_set: issue.decisionNeeded,
    dry_run: dryRun,
  };
}

export function withTexts({ text }: Issue, report: QuestionReport): QuestionReport & QuestionTexts {
  const found = findAllQuestions(text).find(({ id, hash }) => id === report.id && hash === report.hash);
  const worded = report.id === FLAG_QUESTION ? lastWordedQuestion(text) : undefined;
  const question = found ?? { options: [], text: worded ?? report.question };
  return {
    ...report,
    ...readBackground(text, question),
    option_texts: Object.fromEntries(question.options.map(({ label, text }) => [label, text])),
  };
}

export function waitingReport(question: Question, reason: string, card?: Scorecard): QuestionReport {
  const report = { ...commonPart(question, card?.options), state: 'waiting', selected: null, reason } as const;
  return card ? { ...report, scored_by: actorName(card.by) } : report;
}

export function decidedReport(question: Question, entry: Entry): QuestionReport {
  return {
    ...commonPart(question, entry.options),
    state: 'decided',
    selected: entry.selected ?? null,
    reason: entry.rationale,
    answer: entry.selected ? undefined : entry.rule,
    decided_by: entry.decided_by,
    entry: entry.id === UNSAVED ? undefined : entry.id,
  };
}

export function answeredReport({ question, entry }: Topic): QuestionReport {
  const selected = question.answered?.label ?? null;
  if (entry && (entry.selected ?? null) === selected) return { ...decidedReport(question, entry), state: 'answered' };
  return {
    ...commonPart(question),
    state: 'answered',
    selected,
    reason: 'The issue gives this answer; the log does not.',
  };
}

function commonPart(
  { id, text, hash, options }: Question,
  scored: readonly EntryOption[] = [],
): Pick<QuestionReport, 'id' | 'question' | 'hash' | 'options'> {
  return {
    id,
    question: text,
    hash,
    options: options.map(({ label, title }) => {
      const { scores = null, total = null, evidence = [], vetoes = [] } = scored.find((o) => o.label === label) ?? {};
      return { label, title, scores, total, evidence, vetoes };
    }),
  };
}
