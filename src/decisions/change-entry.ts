import { timestamp } from '../base/clock.js';
import { ChangedError, TiebreakError } from '../base/errors.js';
import { shortHash } from '../base/hash.js';
import type { Project } from '../project/project.js';
import { admitChange } from './admit.js';
import { canonicalJson } from './compare.js';
import type { Entry } from './entry.js';
import { findTarget } from './find-entry.js';
import { type Change, oldValues } from './history.js';
import type { Log, StoredEntry } from './log.js';
import { readLogFiles } from './log-files.js';
import { parseLog } from './read-log.js';
import { sealed } from './seal.js';
import { storeEntry } from './store-entry.js';
import { toEntry } from './to-entry.js';
import { withLogLock } from './write-log.js';

/** Who makes a change and why: a history row, less what is filled in here. */
export type Act = Omit<Change, 'at' | 'old'> & { readonly seen?: string };

/** The log on either side of a write. */
export interface Changed {
  readonly before: Log;
  readonly after: Log;
  /** As it now stands. */
  readonly entry: Entry;
  /** The row that was added. Without one nothing was written. */
  readonly change?: Change;
}

/** Applies `change` to an entry as it stands under the lock, records the old values, and seals and stores it. */
export function changeEntry(
  project: Project,
  idOrPrefix: string,
  { seen, ...act }: Act,
  change: (entry: Entry, log: Log) => Entry,
): Promise<Changed> {
  return withLogLock(project, async () => {
    const { log, found } = await openEntry(project, idOrPrefix);
    requireIntactSeal(found);
    const { entry } = found;
    requireSeen(entry, seen);
    const next = toEntry(change(entry, log));
    const old = oldValues(entry, next);
    if (Object.keys(old).length === 0) return { before: log, after: log, entry };
    admitChange(log, entry, next);
    return recordChange(project, log, next, { ...act, old });
  });
}

/** Differs between any two versions of an entry. */
export function hashEntry(entry: Entry): string {
  return shortHash(canonicalJson(entry));
}

export function requireSeen(entry: Entry, seen: string | undefined): void {
  if (seen === undefined || seen === hashEntry(entry)) return;
  const last = entry.history?.at(-1);
  const latest = last ? `; its last change is "${last.action}", by ${last.by.name ?? last.by.host ?? 'a person'}` : '';
  throw new ChangedError(`the entry has changed since you saw it${latest}`);
}

/** Appends a row to a new version of an entry, and seals and stores it. The caller holds the log lock. */
export async function recordChange(project: Project, log: Log, next: Entry, row: Omit<Change, 'at'>): Promise<Changed> {
  const { entry, change } = withChange(project, next, row);
  await storeEntry(project, log, entry);
  const entries = log.entries.map((other) => (other.id === entry.id ? entry : other));
  return { before: log, after: { ...log, entries }, entry, change };
}

/** The entry with one more row, sealed. Nothing is written. */
export function withChange(project: Project, next: Entry, row: Omit<Change, 'at'>): { entry: Entry; change: Change } {
  const { by, action, old, note, ...more } = row;
  const given = Object.fromEntries(Object.entries({ note: note?.trim(), ...more }).filter(([, value]) => value));
  const change: Change = { at: timestamp(project.clock), by, action, old, ...given };
  const entry = sealed(toEntry({ ...next, history: [...(next.history ?? []), change] }));
  return { entry, change };
}

/** The log, and the entry to change. A file that cannot be read stops the change only if it may bear on that entry. */
export async function openEntry(project: Project, idOrPrefix: string): Promise<{ log: Log; found: StoredEntry }> {
  const files = readLogFiles(project);
  const log = await parseLog(files, project.cache);
  for (const fault of log.faults) project.warn(fault);
  const found = findTarget(log, idOrPrefix);
  const { id } = found.entry;
  const doubtful = log.faults.find(({ path }) => {
    const file = path === files.flat?.path ? files.flat : files.fragments.find((other) => other.path === path);
    return path !== found.path && (file?.bytes.includes(id) ?? true);
  });
  if (doubtful) {
    throw new TiebreakError(`this file has a fault and may hold a later version of ${id}`, {
      path: doubtful.path,
      remedy: 'Mend it first.',
    });
  }
  return { log, found };
}

/** True when the entry was edited after it was sealed, or lost its seal. little-loops' entries never had one. */
export function hasBrokenSeal(entry: Entry): boolean {
  if (entry.integrity === undefined && entry.schema_version === undefined) return false;
  return entry.schema_version === undefined || sealed(entry).integrity !== entry.integrity;
}

/** Sealing again would pass a hand edit off as part of the next change. */
export function requireIntactSeal({ entry, path, line }: StoredEntry): void {
  if (!hasBrokenSeal(entry)) return;
  throw new TiebreakError(`${entry.id} was edited after it was sealed`, {
    path,
    line,
    remedy: `Restore it from git, or keep the edit with \`tiebreak decisions amend ${entry.id} --accept-edit\`.`,
  });
}
