import { type Entry, isProvisional, type Status } from '../entry.js';
import type { Log } from '../log.js';
import { findSuccessors, getStatus } from '../status.js';

/** An entry with what the rest of the log says about it. */
export interface ListedEntry extends Entry {
  /** The effective status, which may differ from the stored one. */
  readonly status: Status;
  readonly superseded_by?: string[];
  /** A host chose it, and no person has confirmed it. */
  readonly provisional?: true;
}

export function toListedEntry(log: Log, entry: Entry): ListedEntry {
  const successors = findSuccessors(log, entry);
  return {
    ...entry,
    status: getStatus(log, entry),
    ...(successors.length > 0 && { superseded_by: successors.map(({ id }) => id) }),
    ...(isProvisional(entry) && { provisional: true }),
  };
}
