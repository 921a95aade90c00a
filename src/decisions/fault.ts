import type { Diagnostic } from '../base/diagnostics.js';
import type { Entry } from './entry.js';
import type { Log } from './log.js';

export type FaultKind =
  | 'unreadable'
  | 'id'
  | 'date'
  | 'key'
  | 'link'
  | 'cycle'
  | 'conflict'
  | 'pattern'
  | 'seal'
  | 'ref'
  | 'removed'
  | 'history'
  | 'unrecorded'
  | 'architecture';

/** One thing wrong with a log. Only an error fails it. */
export interface Fault extends Diagnostic {
  readonly level: 'error' | 'warning';
  readonly kind: FaultKind;
  /** The entries at fault. None where a file could not be read. */
  readonly entries: readonly string[];
}

/** A fault of one entry, before it is given that entry's place. */
export interface Flaw extends Diagnostic {
  readonly entry: Entry;
  readonly kind: FaultKind;
  /** The ids of entries that share the blame. */
  readonly others?: readonly string[];
}

/** Lays each flaw at the file and line of its entry, unless it names a file itself. */
export function locateFlaws(log: Log, flaws: readonly Flaw[], level: Fault['level'] = 'error'): Fault[] {
  if (flaws.length === 0) return [];
  const places = new Map(log.stored.map((stored) => [stored.entry, stored]));
  return flaws.map(({ entry, others = [], ...flaw }) => {
    const stored = flaw.path === undefined ? places.get(entry) : undefined;
    const line = stored?.tier === 'flat' ? stored.line : undefined;
    return { level, path: stored?.path, line, ...flaw, entries: [...new Set([entry.id, ...others])] };
  });
}

const NAMES_SHOWN = 8;

export function shortList(names: readonly string[], separator = ', '): string {
  const more = names.length > NAMES_SHOWN ? [`… (${names.length - NAMES_SHOWN} more)`] : [];
  return [...names.slice(0, NAMES_SHOWN), ...more].join(separator);
}
