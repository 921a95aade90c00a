import type { Diagnostic } from '../base/diagnostics.js';
import { canonicalJson } from './compare.js';
import type { Entry } from './entry.js';
import type { StoredEntry } from './log.js';

/**
 * An interrupted compaction or a merge can leave an entry in two places. Such copies become one entry, the later
 * version, in the place of the first. Different entries with one id are a conflict, and none of them is hidden.
 */
export function mergeCopies(stored: readonly StoredEntry[]): { entries: Entry[]; conflicts: Diagnostic[] } {
  const copiesById = new Map<string, StoredEntry[]>();
  for (const copy of stored) {
    const copies = copiesById.get(copy.entry.id);
    if (copies) copies.push(copy);
    else copiesById.set(copy.entry.id, [copy]);
  }
  const entries: Entry[] = [];
  const conflicts: Diagnostic[] = [];
  for (const copies of copiesById.values()) {
    const latest = copies.reduce((best, copy) => (age(copy.entry) > age(best.entry) ? copy : best));
    entries.push(latest.entry);
    for (const rival of copies) {
      if (rival === latest || supplants(latest.entry, rival.entry)) continue;
      entries.push(rival.entry);
      conflicts.push({
        path: rival.path,
        line: rival.line,
        message: `duplicate id ${rival.entry.id}: a different entry at ${latest.path}:${latest.line} has it too`,
        remedy: 'Give one of them another id, or remove the copy that is out of date.',
      });
    }
  }
  return { entries, conflicts };
}

/** True when `later` says all that `earlier` does: it is the same, or has changed in a way that loses nothing. */
export function supplants(later: Entry, earlier: Entry): boolean {
  if (isVersionOf(later, earlier)) return true;
  // little-loops records an outcome without a history row.
  const isBare = earlier.outcome === undefined && changeCount(later) === changeCount(earlier);
  return isBare && isVersionOf({ ...later, outcome: undefined }, earlier);
}

function age(entry: Entry): number {
  return changeCount(entry) * 2 + (entry.outcome ? 1 : 0);
}

function changeCount(entry: Entry): number {
  return entry.history?.length ?? 0;
}

/** True when taking back the changes that only `later` records gives `earlier`. A longer history alone proves nothing. */
function isVersionOf(later: Entry, earlier: Entry): boolean {
  const history = later.history ?? [];
  const shared = changeCount(earlier);
  const undone = history.slice(shared).toReversed();
  const rewound = Object.fromEntries([later, ...undone.map(({ old }) => old)].flatMap((row) => Object.entries(row)));
  return content(rewound, history.slice(0, shared)) === content(earlier, earlier.history ?? []);
}

function content(fields: object, history: readonly unknown[]): string {
  return canonicalJson({ ...fields, history, integrity: null, schema_version: null, sequence: null });
}
