import { SCORECARDS } from '../../../decisions/index.js';
import type { EntryOption } from '../../../formats/generated/entry.js';
import { type Scorecards, scorecardsFormat } from '../../../formats/generated/scorecards.js';
import { formatJson } from '../../../formats/json.js';
import { contentHash, getPage, type Issue, openQuestions, type Question } from '../../../issues/index.js';
import type { Project } from '../../../project/project.js';
import { type RecordKind, readRecordOrWarn, removeRecord, writeRecord } from '../../../project/record-store.js';
import { type Scorecard, sumScores } from './scoring/scorecard.js';
import type { Topic } from './topics.js';

/** Scorecards by the hash of their question. */
export type Kept = Scorecards['questions'];

// An entry's context ends with this.
const SCORED_BY = /\(options scored by ([^/()]+)(?:\/(.+))?\)$/;

const SCORECARD_RECORDS: RecordKind<Scorecards> = {
  format: scorecardsFormat,
  folder: () => SCORECARDS,
  remedy: () => 'Its scores are ignored; the next decide replaces the file.',
};

/** Scores can be given again, so a file that cannot be read is named and passed over. */
export function readKept(project: Project, id: string): Kept {
  return readRecordOrWarn(project, SCORECARD_RECORDS, id)?.questions ?? {};
}

/** The kept scores of a question, with the hash of the issue that they were given for. */
export function keptScorecard(kept: Kept, question: Question): { card: Scorecard; issueHash: string } | undefined {
  const found = kept[question.hash];
  const labelsOf = (options: readonly { label: string }[]): string => options.map(({ label }) => label).join();
  if (!found || labelsOf(found.options) !== labelsOf(question.options)) return undefined;
  const { issue_hash, ...card } = found;
  const options = card.options.map((option) => ({ ...option, total: sumScores(option.scores) }));
  return { card: { ...card, options }, issueHash: issue_hash };
}

/** Answering drops the kept scores. A question that is open again has them in the entry of its last answer. */
export function findScorecard(kept: Kept, { question, dismissed, entry }: Topic): ReturnType<typeof keptScorecard> {
  const found = keptScorecard(kept, question);
  const logged = dismissed ?? entry;
  if (found || logged?.question?.hash !== question.hash) return found;
  const options = (logged.options ?? []).flatMap(({ scores, evidence = [], vetoes = [], ...option }) =>
    scores ? { ...option, scores, total: sumScores(scores), evidence, vetoes } : [],
  );
  if (options.length === 0 || options.length !== question.options.length) return undefined;
  const [, host = 'builtin', model] = SCORED_BY.exec(logged.context ?? '') ?? [];
  const by = { kind: 'host', host, ...(model && { model }) } as const;
  return { card: { by, options, abstained: false, reason: '' }, issueHash: '' };
}

/** What a scorer judges. Answers are left out, so that answering one question keeps the scores of the others. */
export function scoredHash(issue: Issue): string {
  return contentHash(getPage(issue.text).lines.join('\n'));
}

/** Adds to what is kept, and drops what the issue no longer waits for. Call it under the issue's lock. */
export function updateKept(project: Project, issue: Issue, added: Kept = {}): void {
  const before = readKept(project, issue.id);
  const open = new Set(openQuestions(issue.text).map(({ hash }) => hash));
  const cards = Object.entries({ ...before, ...added }).filter(([hash]) => open.has(hash));
  const questions = Object.fromEntries(cards);
  if (cards.length === 0) removeRecord(project, SCORECARD_RECORDS, issue.id);
  else if (formatJson(questions) !== formatJson(before)) {
    writeRecord(project, SCORECARD_RECORDS, issue.id, { schema_version: 1, issue: issue.id, questions });
  }
}

/** A waiting question's options in the shape of a log entry's, each with the `delta` that `decide` kept for it, if any. */
export function waitingOptions(project: Project, issueId: string, topic: Topic): EntryOption[] {
  const kept = findScorecard(readKept(project, issueId), topic);
  return kept?.card.options ?? topic.question.options.map(({ label, title }) => ({ label, title }));
}
