import { argument, field, type Input } from '../../base/input.js';
import { requirePerson } from '../../project/person.js';
import type { Project } from '../../project/project.js';
import { changeEntry } from '../change-entry.js';
import type { Entry } from '../entry.js';
import { findTarget } from '../find-entry.js';
import { getTargets, LINK_KINDS, type LinkKind, withTargets } from '../links.js';
import type { Log } from '../log.js';
import { afterChange, type ChangeReport } from './after-change.js';
import { ENTRY_AND_REASON } from './fields.js';

export const LINK_INPUT = {
  ...ENTRY_AND_REASON,
  kind: argument(field.oneOf(LINK_KINDS, 'the kind of link', { anyCase: true })),
  target: argument(field.text('the entry that it points at')),
  remove: field.boolean('take the link away'),
};
export type LinkInput = Input<typeof LINK_INPUT>;

export interface LinkReport extends ChangeReport {
  /** The full id. */
  readonly target: string;
}

/** Links an entry to another, or takes that link away. Only the first entry changes. */
export async function linkEntries(project: Project, input: LinkInput): Promise<LinkReport> {
  const { id, kind, remove, reason } = input;
  const by = await requirePerson(project, 'link entries');
  let { target } = input;
  const act = { action: remove ? 'unlink' : 'link', by, note: reason };
  const changed = await changeEntry(project, id, act, (entry, log) => {
    target = fullId(log, entry, input);
    return remove ? unlinked(entry, kind, target) : linked(entry, kind, target);
  });
  return { ...(await afterChange(project, changed)), target };
}

/** A link that dangles can still be taken away. */
function fullId(log: Log, entry: Entry, { kind, target, remove }: LinkInput): string {
  return remove && getTargets(entry, kind).includes(target) ? target : findTarget(log, target).entry.id;
}

export function linked(entry: Entry, kind: LinkKind, target: string): Entry {
  return withTargets(entry, kind, [...getTargets(entry, kind), target]);
}

export function unlinked(entry: Entry, kind: LinkKind, target: string): Entry {
  return withTargets(
    entry,
    kind,
    getTargets(entry, kind).filter((id) => id !== target),
  );
}
