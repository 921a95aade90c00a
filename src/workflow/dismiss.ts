import { TiebreakError } from '../base/errors.js';
import type { Entry, EntryAndReason } from '../decisions/index.js';
import {
  activeEntries,
  afterChange,
  type ChangeReport,
  changeEntry,
  getStatus,
  readLog,
  undoChange,
} from '../decisions/index.js';
import { editIssue, isResolved, readIssue, setDecisionNeeded } from '../issues/index.js';
import { requirePerson } from '../project/person.js';
import type { Project } from '../project/project.js';
import { type FollowUp, openFollowUp } from './follow-up.js';
import { withdrawAnswer } from './steps/decide/withdraw-answer.js';

export interface DismissReport extends ChangeReport, FollowUp {
  /** The issue whose question it answered. `flagged` is false when that issue is finished, and so was left alone. */
  readonly answered?: { readonly issue: string; readonly question: string; readonly flagged: boolean };
}

/** Rejects an entry as never having been right: a proposal, a host's choice or a mistake. It stays in the log. */
export async function dismissEntry(project: Project, { id, reason, seen }: EntryAndReason): Promise<DismissReport> {
  const by = await requirePerson(project, 'dismiss an entry');
  const changed = await changeEntry(project, id, { action: 'dismiss', by, note: reason, seen }, (entry, log) => {
    if (getStatus(log, entry) !== 'superseded') return { ...entry, status: 'dismissed' };
    // Dismissing it would void its own links, and bring the version before it back beside the one after.
    throw new TiebreakError(`${entry.id} is superseded, so it already does not bind`, {
      remedy: `\`tiebreak decisions show ${entry.id}\` names the latest version.`,
    });
  });
  const answered = changed.change && (await holdIssue(project, changed.entry));
  const followUp = answered && (await openFollowUp(project, await readIssue(project, answered.issue), changed.entry));
  return { ...(await afterChange(project, changed)), ...(answered && { answered }), ...followUp };
}

/** Takes back an entry's latest change. If that was the dismissal of an answer, its follow-up is taken back too. */
export async function undoEntryChange(
  project: Project,
  input: EntryAndReason,
): Promise<Awaited<ReturnType<typeof undoChange>> & FollowUp> {
  const before = await readLog(project);
  const report = await undoChange(project, input);
  const { id, issue, question, undone } = report;
  if (undone.action !== 'dismiss' || !issue || !question) return report;
  const isAnswer = (entry: Entry): boolean => entry.issue === issue && entry.question?.hash === question.hash;
  const earlier = activeEntries(before).findLast(isAnswer) ?? before.entries.find((entry) => entry.id === id);
  const now = activeEntries(await readLog(project)).findLast(isAnswer);
  try {
    return {
      ...report,
      ...(earlier && now && (await openFollowUp(project, await readIssue(project, issue), earlier, now))),
    };
  } catch (error) {
    if (!(error instanceof TiebreakError)) throw error;
    project.warn({ ...error.diagnostic, message: `${issue} was not followed up: ${error.diagnostic.message}` });
    return report;
  }
}

/** An answer that was dismissed while its issue was done is still written there. Once it reopens, it must ask again. */
export async function reopenDismissedQuestions(project: Project, id: string): Promise<boolean> {
  const { text } = await readIssue(project, id);
  const written = (await readLog(project)).entries.filter((entry) => entry.issue === id && text.includes(entry.id));
  const latest = new Map(written.flatMap((entry) => (entry.question ? [[entry.question.hash, entry] as const] : [])));
  const dismissed = [...latest.values()].filter(({ status }) => status === 'dismissed');
  for (const entry of dismissed) await holdIssue(project, entry);
  return dismissed.length > 0;
}

/** Asks the question again, or the next run would build what was just rejected. */
async function holdIssue(project: Project, entry: Entry): Promise<DismissReport['answered']> {
  const { issue: id, question } = entry;
  if (!id || !question) return undefined;
  try {
    const issue = await editIssue(project, id, (now) =>
      isResolved(now) ? now.text : setDecisionNeeded(withdrawAnswer(now.text, entry), true),
    );
    return { issue: issue.id, question: question.id, flagged: !isResolved(issue) };
  } catch (error) {
    if (!(error instanceof TiebreakError)) throw error;
    project.warn({
      ...error.diagnostic,
      message: `the entry is dismissed, but ${id} could not be flagged: ${error.diagnostic.message}`,
      remedy: 'Set decision_needed in it, or a run may build the dismissed choice.',
    });
    return undefined;
  }
}
