// What a person does with an entry after it was made: confirm, retire, link, record an outcome, and undo.

import { timestamp } from '../../base/clock.js';
import { TiebreakError } from '../../base/errors.js';
import { argument, field, type Input, required } from '../../base/input.js';
import { requirePerson } from '../../project/person.js';
import type { Project } from '../../project/project.js';
import { type Act, type Changed, changeEntry, openEntry, requireIntactSeal, requireSeen } from '../change-entry.js';
import { type Actor, type Entry, isProvisional } from '../entry.js';
import { findTarget } from '../find-entry.js';
import { type Change, oldValues, revertChanges, standingChanges } from '../history.js';
import { getTargets, LINK_KINDS, type LinkKind, withTargets } from '../links.js';
import type { Log } from '../log.js';
import { getStatus } from '../status.js';
import { withLogLock } from '../write-log.js';
import { afterChange, type ChangeReport, inSequence } from './after-change.js';
import { ENTRY_AND_REASON, type EntryAndReason, type Seen } from './fields.js';
import { checkDate } from './new-entry.js';

export const DEPRECATE_INPUT = {
  ...ENTRY_AND_REASON,
  supersededBy: field.text('the active entry that takes its place', { takes: 'id' }),
};
type DeprecateInput = Input<typeof DEPRECATE_INPUT>;

export const LINK_INPUT = {
  ...ENTRY_AND_REASON,
  kind: argument(field.oneOf(LINK_KINDS, 'the kind of link', { anyCase: true })),
  target: argument(field.text('the entry that it points at')),
  remove: field.boolean('take the link away'),
};
type LinkInput = Input<typeof LINK_INPUT>;

interface LinkReport extends ChangeReport {
  /** The full id. */
  readonly target: string;
}

export const OUTCOME_INPUT = {
  ...ENTRY_AND_REASON,
  result: required(field.oneOf(['worked', 'did_not_work', 'mixed', 'reversed'], 'how it turned out')),
  notes: field.text('what was seen'),
  measuredAt: field.text('when it was seen (default: now)', { takes: 'time' }),
  force: field.boolean('replace an earlier outcome, which stays in the history'),
};
type OutcomeInput = Input<typeof OUTCOME_INPUT> & Seen;

export interface UndoReport extends ChangeReport {
  /** The history row that was taken back. */
  readonly undone: Change;
}

/** Makes a proposal active, and a host's choice no longer provisional. */
export async function confirmEntry(project: Project, { id, reason, seen }: EntryAndReason): Promise<ChangeReport> {
  const by = await requirePerson(project, 'confirm an entry');
  const changed = await changeEntry(project, id, { action: 'confirm', by, note: reason, seen }, (entry, log) => {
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

/** Links an entry to another, or takes that link away. Only the first entry changes. */
export async function linkEntries(project: Project, input: LinkInput): Promise<LinkReport> {
  const { id, kind, remove, reason } = input;
  const by = await requirePerson(project, 'link entries');
  let { target } = input;
  const act = { action: remove ? 'unlink' : 'link', by, note: reason };
  const changed = await changeEntry(project, id, act, (entry, log) => {
    target = resolveTarget(log, entry, input);
    return remove ? unlinked(entry, kind, target) : linked(entry, kind, target);
  });
  return { ...(await afterChange(project, changed)), target };
}

/** A link that dangles can still be taken away. */
function resolveTarget(log: Log, entry: Entry, { kind, target, remove }: LinkInput): string {
  return remove && getTargets(entry, kind).includes(target) ? target : findTarget(log, target).entry.id;
}

function linked(entry: Entry, kind: LinkKind, target: string): Entry {
  return withTargets(entry, kind, [...getTargets(entry, kind), target]);
}

function unlinked(entry: Entry, kind: LinkKind, target: string): Entry {
  return withTargets(
    entry,
    kind,
    getTargets(entry, kind).filter((id) => id !== target),
  );
}

/** Records how a decision turned out. */
export async function recordOutcome(project: Project, input: OutcomeInput): Promise<ChangeReport> {
  const { id, result, notes, measuredAt, force, reason, seen } = input;
  const by = await requirePerson(project, 'record an outcome');
  if (measuredAt) checkDate('measuredAt', measuredAt);
  const changed = await changeEntry(project, id, { action: 'outcome', by, note: reason, seen }, (entry) => {
    if (entry.type !== 'decision') {
      throw new TiebreakError(`${entry.id} is not a decision: its type is ${entry.type}`, {
        remedy: 'Only a decision has an outcome.',
      });
    }
    if (entry.outcome && !force) {
      throw new TiebreakError(`${entry.id} already has an outcome: ${entry.outcome.result}`, {
        remedy: (name) => `Use ${name('force')} to replace it; the earlier one stays in its history.`,
      });
    }
    const outcome = { result, measured_at: measuredAt || timestamp(project.clock), ...(notes ? { notes } : {}) };
    return { ...entry, outcome };
  });
  return afterChange(project, changed);
}

/** Takes back an entry's latest change, and records that. Called again, it takes back the change before. */
export async function undoChange(project: Project, { id: typed, reason, seen }: EntryAndReason): Promise<UndoReport> {
  const act = { action: 'undo', by: await requirePerson(project, 'undo a change'), note: reason };
  const { changed, undone } = await withLogLock(project, async (): Promise<{ changed: Changed; undone: Change }> => {
    const { found } = await openEntry(project, typed);
    requireIntactSeal(found);
    requireSeen(found.entry, seen);
    const { id } = found.entry;
    const undone = latestChange(found.entry);
    const { successor } = undone;
    if (successor !== undefined) requireIntactSeal((await openEntry(project, successor)).found);
    const own = await changeEntry(project, id, act, (entry) => revertChanges(entry, [undone]));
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
  if (Object.keys(oldValues(entry, revertChanges(entry, [change]))).length === 0) {
    throw new TiebreakError(
      `the values that ${entry.id} had before the ${change.action} of ${change.at} are not known`,
      {
        remedy: 'Set them with `tiebreak decisions amend`.',
      },
    );
  }
  return change;
}
