import { TiebreakError } from '../../base/errors.js';
import { field, type Input } from '../../base/input.js';
import { requirePerson } from '../../project/person.js';
import type { Project } from '../../project/project.js';
import { type Act, type Changed, changeEntry, openEntry, requireIntactSeal } from '../change-entry.js';
import type { Entry } from '../entry.js';
import { getStatus } from '../status.js';
import { withLogLock } from '../write-log.js';
import { afterChange, type ChangeReport, inSequence } from './after-change.js';
import { ENTRY_AND_REASON } from './fields.js';
import { linked } from './link.js';

export const DEPRECATE_INPUT = {
  ...ENTRY_AND_REASON,
  supersededBy: field.text('the active entry that takes its place', { takes: 'id' }),
};
export type DeprecateInput = Input<typeof DEPRECATE_INPUT>;

/** Retires an entry that held until now. */
export async function deprecateEntry(project: Project, input: DeprecateInput): Promise<ChangeReport> {
  const { id, supersededBy, reason } = input;
  const act = { action: 'deprecate', by: await requirePerson(project, 'deprecate an entry'), note: reason };
  const changed = await withLogLock(project, () =>
    supersededBy === undefined ? changeEntry(project, id, act, deprecated) : replace(project, id, supersededBy, act),
  );
  return afterChange(project, changed);
}

/** The link comes first: it alone retires the entry, so a crash between the two writes leaves no gap. */
async function replace(project: Project, idOrPrefix: string, successor: string, act: Act): Promise<Changed> {
  const { found } = await openEntry(project, idOrPrefix);
  requireIntactSeal(found);
  const { id } = deprecated(found.entry);
  const link = await changeEntry(project, successor, { ...act, action: 'link' }, (entry, log) => {
    const status = getStatus(log, entry);
    if (status === 'active') return linked(entry, 'supersedes', id);
    throw new TiebreakError(`${entry.id} is ${status}, so it cannot take the place of ${id}`, {
      remedy: status === 'proposed' ? `Run \`tiebreak decisions confirm ${entry.id}\` first.` : 'Name an active entry.',
    });
  });
  const row = link.change ? { ...act, successor: link.entry.id } : act;
  return inSequence(link, await changeEntry(project, id, row, deprecated));
}

function deprecated(entry: Entry): Entry {
  if (entry.status !== 'dismissed') return { ...entry, status: 'deprecated' };
  throw new TiebreakError(`${entry.id} is dismissed, so there is nothing to retire`);
}
