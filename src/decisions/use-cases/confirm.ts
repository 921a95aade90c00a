import { TiebreakError } from '../../base/errors.js';
import { requirePerson } from '../../project/person.js';
import type { Project } from '../../project/project.js';
import { changeEntry } from '../change-entry.js';
import { type Actor, type Entry, isProvisional } from '../entry.js';
import { getStatus } from '../status.js';
import { afterChange, type ChangeReport } from './after-change.js';
import type { EntryAndReason } from './fields.js';

/** Makes a proposal active, and a host's choice no longer provisional. */
export async function confirmEntry(project: Project, { id, reason }: EntryAndReason): Promise<ChangeReport> {
  const by = await requirePerson(project, 'confirm an entry');
  const changed = await changeEntry(project, id, { action: 'confirm', by, note: reason }, (entry, log) => {
    const status = getStatus(log, entry);
    if (status === 'active' || status === 'proposed') return confirmed(entry, by);
    throw new TiebreakError(`${entry.id} is ${status}, so there is nothing to confirm`, {
      remedy: `\`tiebreak decisions show ${entry.id}\` says why, and \`tiebreak decisions undo\` takes a change back.`,
    });
  });
  return afterChange(project, changed);
}

export function confirmed(entry: Entry, by: Actor): Entry {
  if (entry.status === 'proposed') return { ...entry, status: 'active', confirmed_by: by };
  return isProvisional(entry) ? { ...entry, confirmed_by: by } : entry;
}
