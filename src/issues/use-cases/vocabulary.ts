// Checks the words that a caller typed against those that the project uses.

import { UsageError } from '../../base/errors.js';
import { argument, field } from '../../base/input.js';
import type { Project } from '../../project/project.js';
import { STATUSES, type Status } from '../issue.js';
import { type Category, listCategories } from '../issue-files.js';
import { statusNamed } from '../parse-issue.js';

/** The input of a use case that is about one issue. */
export const ISSUE_ID = { id: argument(field.text('such as 7, FEAT-007 or P2-FEAT-007')) };

export function requireCategory(project: Project, type: string): Category {
  const categories = listCategories(project);
  const category = categories.find(({ prefix }) => prefix === type.toUpperCase());
  if (category) return category;
  const prefixes = categories.map(({ prefix }) => prefix);
  throw unknownWord('type', type, prefixes);
}

export function requirePriority(project: Project, word: string): string {
  const { priorities } = project.config.issues;
  const priority = priorities.find((known) => known.toUpperCase() === word.toUpperCase());
  if (priority) return priority;
  throw unknownWord('priority', word, priorities);
}

export function requireStatus(word: string): Status {
  const status = statusNamed(word);
  if (status) return status;
  throw unknownWord('status', word, STATUSES);
}

export function unknownWord(kind: string, word: string, known: readonly string[]): UsageError {
  return new UsageError(`'${word}' is not a ${kind}`, { remedy: `Use one of ${known.join(', ')}.` });
}
