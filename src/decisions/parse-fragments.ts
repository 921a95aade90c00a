import type { Diagnostic } from '../base/diagnostics.js';
import { parseJson } from '../formats/json.js';
import { decodeText } from '../formats/utf8.js';
import type { StoredEntry, Tier } from './log.js';
import { collectFault, type LogFile } from './log-files.js';
import { toEntry } from './to-entry.js';

/** The entries of fragment files, by timestamp as text, then by order within that second, then by file name. */
export function parseFragments(files: readonly LogFile[]): Tier {
  const stored: StoredEntry[] = [];
  const faults: Diagnostic[] = [];
  for (const { path, bytes } of files) {
    const entry = collectFault(faults, () => toEntry(parseJson(decodeText(bytes, path), path), { path }));
    if (entry) stored.push({ entry, tier: 'fragment', path, line: 1 });
  }
  return { stored: stored.sort(inFragmentOrder), faults };
}

export function inFragmentOrder(a: StoredEntry, b: StoredEntry): number {
  return (
    compare(a.entry.timestamp, b.entry.timestamp) ||
    (a.entry.sequence ?? 0) - (b.entry.sequence ?? 0) ||
    compare(a.path, b.path)
  );
}

function compare(a: string, b: string): number {
  return Number(a > b) - Number(a < b);
}
