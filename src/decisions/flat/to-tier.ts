import type { Diagnostic } from '../../base/diagnostics.js';
import type { StoredEntry, Tier } from '../log.js';
import { collectFault } from '../log-files.js';
import { toEntry } from '../to-entry.js';
import type { Item } from './parse-items.js';
import { withTypes } from './scalars.js';

/** Makes entries of the flat file's items. One that breaks the schema is a fault instead. */
export function toTier(items: Iterable<Item>, path: string): Tier {
  const stored: StoredEntry[] = [];
  const faults: Diagnostic[] = [];
  for (const { data, line, entry: known } of items) {
    const entry = known ?? collectFault(faults, () => toEntry(withTypes(data, { path, line }), { path, line }));
    if (entry) stored.push({ entry, tier: 'flat', path, line });
  }
  return { stored, faults };
}
