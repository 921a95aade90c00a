import { resolve } from 'node:path';
import { TiebreakError } from '../../../base/errors.js';
import { LIMITS } from '../../../base/limits.js';
import { SCORECARDS } from '../../../decisions/index.js';
import { type Scorecards, scorecardsFormat } from '../../../formats/generated/scorecards.js';
import { formatJson, parseJson } from '../../../formats/json.js';
import { checked } from '../../../formats/schema.js';
import { decodeText } from '../../../formats/utf8.js';
import type { Issue, Question } from '../../../issues/index.js';
import { contentHash, openQuestions, pageOf } from '../../../issues/index.js';
import { fileError, readBytes } from '../../../platform/files.js';
import { fs } from '../../../platform/fs.js';
import { pathToChange } from '../../../project/links.js';
import type { Project } from '../../../project/project.js';
import { writeProjectFile } from '../../../project/write-file.js';
import { type Scorecard, totalOf } from './scoring/scorecard.js';

/** Scorecards by the hash of their question. */
export type Kept = Scorecards['questions'];

/** Scores can be given again, so a file that cannot be read is named and passed over. */
export function readKept(project: Project, id: string): Kept {
  const path = scorecardPath(id);
  try {
    const bytes = readBytes(resolve(project.root, path), { name: path, maxBytes: LIMITS.fragmentBytes });
    return bytes ? checked(scorecardsFormat, parseJson(decodeText(bytes, path), path), path).questions : {};
  } catch (error) {
    if (!(error instanceof TiebreakError)) throw error;
    project.warn({ ...error.diagnostic, remedy: 'Its scores are ignored; the next decide replaces the file.' });
    return {};
  }
}

/** The kept scores of a question, with the hash of the issue that they were given for. */
export function keptScorecard(kept: Kept, question: Question): { card: Scorecard; issueHash: string } | undefined {
  const found = kept[question.hash];
  const labelsOf = (options: readonly { label: string }[]): string => options.map(({ label }) => label).join();
  if (!found || labelsOf(found.options) !== labelsOf(question.options)) return undefined;
  const { issue_hash, ...card } = found;
  const options = card.options.map((option) => ({ ...option, total: totalOf(option.scores) }));
  return { card: { ...card, options }, issueHash: issue_hash };
}

/** What a scorer judges. Answers are left out, so that answering one question keeps the scores of the others. */
export function scoredHash(issue: Issue): string {
  return contentHash(pageOf(issue.text).lines.join('\n'));
}

/** Adds to what is kept, and drops what the issue no longer waits for. Call it under the issue's lock. */
export function updateKept(project: Project, issue: Issue, added: Kept = {}): void {
  const before = readKept(project, issue.id);
  const open = new Set(openQuestions(issue.text).map(({ hash }) => hash));
  const cards = Object.entries({ ...before, ...added }).filter(([hash]) => open.has(hash));
  const path = scorecardPath(issue.id);
  if (cards.length === 0) {
    remove(project, path);
    return;
  }
  const questions = Object.fromEntries(cards);
  if (formatJson(questions) === formatJson(before)) return;
  const file: Scorecards = { schema_version: 1, issue: issue.id, questions };
  writeProjectFile(project, path, `${formatJson(file)}\n`);
}

function scorecardPath(id: string): string {
  return `${SCORECARDS}/${id}.json`;
}

function remove(project: Project, path: string): void {
  try {
    fs.rmSync(pathToChange(project, path), { force: true });
  } catch (error) {
    throw fileError(error, 'write', path);
  }
}
