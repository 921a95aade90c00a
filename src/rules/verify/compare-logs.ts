import { ownValue } from '../../base/records.js';
import type { Entry } from '../../decisions/index.js';
import { canonicalJson, type Fault, type Flaw, locateFlaws, shortList } from '../../decisions/index.js';
import type { LogState } from '../log-state.js';
import { acceptEditRemedy, hasWrongSeal, structuralFaults } from './entry-flaws.js';
import { unreadParts } from './unread.js';

/** An earlier state of the log, which a later one must build on. */
export interface Baseline {
  readonly state: LogState;
  /** The entries to hold the later log to; all of them by default. */
  readonly entries?: readonly Entry[];
  /** What a change without a record is, in an entry that had a seal. Removing an entry is always an error. */
  readonly sealed: Fault['level'];
  /** The same for an entry that had none. */
  readonly unsealed: Fault['level'] | 'allowed';
}

/** What `later` has lost of an earlier log. Entries are matched by id, so their file and layout do not count. */
export function compareLogs(baseline: Baseline, later: LogState): Fault[] {
  const { state: earlier, entries = earlier.log.entries } = baseline;
  const { label } = earlier.snapshot;
  const now = new Map(later.log.entries.map((entry) => [entry.id, entry]));
  const rivals = new Set(later.log.entries.filter((entry) => now.get(entry.id) !== entry).map(({ id }) => id));
  const mayDiffer = (entry: Entry): boolean =>
    baseline.unsealed === 'allowed' && entry.integrity === undefined && now.has(entry.id);
  const differing = entries.filter(
    (entry) => !rivals.has(entry.id) && !mayDiffer(entry) && !isPlainlySame(entry, now.get(entry.id)),
  );
  // A faulty entry cannot be repaired without changing it.
  const faulty = differing.length > 0 ? structuralFaults(earlier) : [];
  const repairable = new Set(
    faulty.flatMap((fault) => (fault.kind === 'conflict' ? fault.entries.slice(1) : fault.entries)),
  );
  const mustStay = new Set(
    faulty.flatMap((fault) => (fault.kind === 'id' && fault.entries[0]?.trim() ? fault.entries : [])),
  );
  const gone: Entry[] = [];
  const changes: Record<Fault['level'], Flaw[]> = { error: [], warning: [] };
  for (const before of differing) {
    const after = now.get(before.id);
    if (!after && (mustStay.has(before.id) || !repairable.has(before.id))) gone.push(before);
    const level = before.integrity === undefined ? baseline.unsealed : baseline.sealed;
    if (!after || repairable.has(before.id) || level === 'allowed') continue;
    const flaw = changeFlaw(before, after, label);
    if (flaw) changes[level].push(flaw);
  }
  return [
    ...removals(gone, earlier, later),
    ...locateFlaws(later.log, changes.error),
    ...locateFlaws(later.log, changes.warning, 'warning'),
  ];
}

function isPlainlySame(before: Entry, after: Entry | undefined): boolean {
  return before === after || JSON.stringify(before) === JSON.stringify(after);
}

const KEEP = 'Bring it back. To retire an entry, supersede, deprecate or dismiss it.';

function removals(gone: readonly Entry[], earlier: LogState, later: LogState): Fault[] {
  const { label } = earlier.snapshot;
  const unread = unreadParts(later);
  const flaws = gone
    .filter(({ id }) => !unread.ids.has(id))
    .map(
      (entry): Flaw => ({
        entry,
        kind: 'removed',
        message: `entry ${entry.id} was removed: ${label} has it`,
        remedy: KEEP,
      }),
    );
  const faults = locateFlaws(earlier.log, flaws)
    .filter(({ path = '' }) => !unread.files.has(path))
    .map((fault) => ({ ...fault, line: undefined }));
  const path = earlier.files.flat?.path;
  const hasFlat = later.files.flat !== undefined || later.files.faults?.some((fault) => fault.path === path);
  if (path === undefined || hasFlat || !unreadParts(earlier).files.has(path)) return faults;
  const message = `the file was removed, with whatever entries it holds in ${label}, where it cannot be read`;
  return [
    ...faults,
    { level: 'error', kind: 'removed', path, entries: [], message, remedy: 'Bring it back and mend it.' },
  ];
}

function changeFlaw(before: Entry, entry: Entry, label: string): Flaw | undefined {
  const flaw = (kind: Flaw['kind'], cause: string, remedy = `Restore it from ${label}.`): Flaw => ({
    entry,
    kind,
    message: `entry ${entry.id}: ${cause}`,
    remedy,
  });
  if (before.integrity !== undefined && entry.integrity === undefined) {
    return flaw('seal', `the integrity seal that it has in ${label} was stripped`);
  }
  // Taking back a hand edit is a repair, and the only way to one that leaves no row.
  if (hasWrongSeal(before) && entry.integrity === before.integrity && !hasWrongSeal(entry)) return undefined;
  const added = addedRows(before, entry);
  if (!added) return flaw('history', `its history was rewritten: rows that it has in ${label} are changed or gone`);
  const changed = changedKeys(before, entry);
  // The last recorded change can be followed by a hand edit of the same key, which only the seal shows.
  const unrecorded = hasWrongSeal(entry) ? changed : changed.filter((key) => !isRecorded(added, key, before));
  if (unrecorded.length === 0) return undefined;
  const cause = `${shortList(unrecorded)} changed since ${label}, and its history does not record that`;
  return flaw(
    'unrecorded',
    hasWrongSeal(entry) ? `${cause}; the integrity seal does not match` : cause,
    acceptEditRemedy(entry),
  );
}

type Rows = NonNullable<Entry['history']>;

/** The rows that are new, or undefined unless all earlier rows are still there in order. A merge may put new ones between them. */
function addedRows(before: Entry, after: Entry): Rows | undefined {
  const kept = (before.history ?? []).map(canonicalJson);
  let matched = 0;
  const added: Rows = [];
  for (const row of after.history ?? []) {
    if (canonicalJson(row) === kept[matched]) matched++;
    else added.push(row);
  }
  return matched === kept.length ? added : undefined;
}

const BOOKKEEPING = new Set(['history', 'integrity', 'schema_version', 'sequence']);

function changedKeys(before: Entry, after: Entry): string[] {
  const keys = new Set([...Object.keys(before), ...Object.keys(after)]);
  return [...keys].filter((key) => !BOOKKEEPING.has(key) && fieldAsJson(before, key) !== fieldAsJson(after, key));
}

function isRecorded(rows: Rows, key: string, before: Entry): boolean {
  return rows.some(({ old }) => Object.hasOwn(old, key) && fieldAsJson(old, key) === fieldAsJson(before, key));
}

function fieldAsJson(fields: object, key: string): string {
  return canonicalJson(ownValue(fields, key));
}
