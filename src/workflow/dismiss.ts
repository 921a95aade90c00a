import { TiebreakError } from '../base/errors.js';
import type { Entry, EntryAndReason } from '../decisions/index.js';
import { afterChange, type ChangeReport, changeEntry, getStatus } from '../decisions/index.js';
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
  const finished = answered && !answered.flagged && (await readIssue(project, answered.issue));
  const followUp = finished && (await openFollowUp(project, finished, changed.entry));
  return { ...(await afterChange(project, changed)), ...(answered && { answered }), ...followUp };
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
