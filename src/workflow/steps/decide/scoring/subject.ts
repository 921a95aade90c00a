import type { Log } from '../../../../decisions/index.js';
import type { Issue, Question } from '../../../../issues/index.js';

/** What is scored, and what it is held against. */
export interface Subject {
  readonly issue: Pick<Issue, 'id' | 'title' | 'text'>;
  readonly question: Question;
  readonly log: Pick<Log, 'entries'>;
}

/** The question with all its options, as one text to search with. */
export function wordingOf({ text, options }: Question): string {
  return [text, ...options.map(({ title }) => title), ...options.map((option) => option.text)].join('\n');
}
