import type { EntryOption } from '../../../formats/generated/entry.js';
import type { Question } from '../../../issues/index.js';
import type { Project } from '../../../project/project.js';
import { keptScorecard, readKept } from './kept-scores.js';

/** A waiting question's options in the shape of a log entry's, each with the `delta` that `decide` kept for it, if any. */
export function waitingOptions(project: Project, issueId: string, question: Question): EntryOption[] {
  const kept = keptScorecard(readKept(project, issueId), question);
  return kept?.card.options ?? question.options.map(({ label, title }) => ({ label, title }));
}
