import { TiebreakError } from '../../base/errors.js';
import { requirePerson } from '../../project/person.js';
import type { Project } from '../../project/project.js';
import { type Changed, changeEntry, openEntry, requireIntactSeal } from '../change-entry.js';
import type { Entry } from '../entry.js';
import { type Change, oldValues, standingChanges, takenBack } from '../history.js';
import { withLogLock } from '../write-log.js';
import { afterChange, type ChangeReport, inSequence } from './after-change.js';
import type { EntryAndReason } from './fields.js';
import { unlinked } from './link.js';

export interface UndoReport extends ChangeReport {
  /** The history row that was taken back. */
  readonly undone: Change;
}

/** Takes back an entry's latest change, and records that. Called again, it takes back the change before. */
export async function undoChange(project: Project, { id: typed, reason }: EntryAndReason): Promise<UndoReport> {
  const act = { action: 'undo', by: await requirePerson(project, 'undo a change'), note: reason };
  const { changed, undone } = await withLogLock(project, async (): Promise<{ changed: Changed; undone: Change }> => {
    const { found } = await openEntry(project, typed);
    requireIntactSeal(found);
    const { id } = found.entry;
    const undone = latestChange(found.entry);
    const { successor } = undone;
    if (successor !== undefined) requireIntactSeal((await openEntry(project, successor)).found);
    const own = await changeEntry(project, id, act, (entry) => takenBack(entry, [undone]));
    if (successor === undefined) return { changed: own, undone };
    const unlink = { ...act, action: 'unlink' };
    const other = await changeEntry(project, successor, unlink, (entry) => unlinked(entry, 'supersedes', id));
    return { changed: { ...inSequence(own, other), entry: own.entry }, undone };
  });
  return { ...(await afterChange(project, changed)), undone };
}

function latestChange(entry: Entry): Change {
  const change = standingChanges(entry).at(-1);
  if (!change) {
    throw new TiebreakError(`${entry.id} has no change to undo`, {
      remedy: 'No entry is ever deleted. To retire it, use `tiebreak decisions dismiss` or `deprecate`.',
    });
  }
  if (Object.keys(oldValues(entry, takenBack(entry, [change]))).length === 0) {
    throw new TiebreakError(
      `the values that ${entry.id} had before the ${change.action} of ${change.at} are not known`,
      {
        remedy: 'Set them with `tiebreak decisions amend`.',
      },
    );
  }
  return change;
}
