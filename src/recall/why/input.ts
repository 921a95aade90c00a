// Apart from question.ts, which `why PATH` must not load.
import { field, type Input, required } from '../../base/input.js';
import { LIMITS } from '../../base/limits.js';

export const QUESTION_INPUT = {
  query: required(field.text('such as: Why do we keep invoices in SQLite?', { max: LIMITS.questionCharacters })),
  /** From the project root. */
  targets: field.list('a file or folder that the question is about (repeatable)', {
    name: 'target',
    takes: 'path',
    whole: true,
  }),
  /** Absolute, or from the project root. */
  repos: field.list('search this repository too (repeatable)', { name: 'repo', takes: 'dir', whole: true }),
  limit: field.integer('the most entries to give for a question (default: 3)', { short: 'n', min: 1, max: 100 }),
};
export type QuestionInput = Input<typeof QUESTION_INPUT>;
