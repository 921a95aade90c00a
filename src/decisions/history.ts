import { canonicalJson } from './compare.js';
import type { Entry } from './entry.js';
import { sealed } from './seal.js';
import { toEntry } from './to-entry.js';

export type Change = NonNullable<Entry['history']>[number];

// They say how an entry is kept, not what it means.
const BOOKKEEPING = new Set(['history', 'integrity', 'schema_version', 'sequence']);

/** The actions that bring an entry into line with the source that it was made from. */
type Following = 'mine' | 'import';

/** The `old` of a history row: each key that differs with its earlier value, or null where it had none. */
export function oldValues(before: Entry, after: Entry): Change['old'] {
  const earlier = new Map<string, unknown>(Object.entries(before));
  const later = new Map<string, unknown>(Object.entries(after));
  const changed = [...new Set([...earlier.keys(), ...later.keys()])].filter(
    (key) => !BOOKKEEPING.has(key) && canonicalJson(earlier.get(key)) !== canonicalJson(later.get(key)),
  );
  return Object.fromEntries(changed.map((key) => [key, earlier.get(key) ?? null]));
}

/** The entry with the values from before these changes, which are given oldest first. Its history stays whole. */
export function revertChanges(entry: Entry, changes: readonly Pick<Change, 'old'>[]): Entry {
  const fields = new Map<string, unknown>(Object.entries(entry));
  for (const [key, value] of changes.toReversed().flatMap(({ old }) => Object.entries(old))) {
    if (key === 'id' || BOOKKEEPING.has(key)) continue;
    if (value === null) fields.delete(key);
    else fields.set(key, value);
  }
  return toEntry(Object.fromEntries(fields));
}

/** The changes that no `undo` has taken back, oldest first. */
export function standingChanges({ history = [] }: Entry): Change[] {
  const standing: Change[] = [];
  for (const change of history) {
    if (change.action === 'undo') standing.pop();
    else standing.push(change);
  }
  return standing;
}

/** False for a key that anything but this action has changed: the source no longer has a say in it. */
export function isLeftToSource(entry: Entry, key: string, following: Following): boolean {
  // A promoted decision is a rule, and an edit of its source must not reword or lift a rule.
  if (entry.type !== 'decision') return false;
  if (key === 'status' && entry.confirmed_by) return false;
  const keys = key === 'links' || key === 'supersedes' ? ['links', 'supersedes'] : [key];
  return !entry.history?.some(({ action, old }) => action !== following && keys.some((one) => one in old));
}

/** Sealed, with the old values in its history; undefined when nothing differs. */
export function followingVersion(entry: Entry, next: Entry, action: Following): Entry | undefined {
  const old = oldValues(entry, next);
  if (Object.keys(old).length === 0) return undefined;
  // No clock and no name: two branches that follow the same change write the same bytes, and merge.
  const change = { at: '', by: { kind: 'host', host: 'builtin' }, action, old };
  return sealed(toEntry({ ...next, history: [...(entry.history ?? []), change] }));
}
