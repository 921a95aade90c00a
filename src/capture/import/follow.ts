import type { Entry } from '../../decisions/index.js';
import { isLeftToSource, oldValues, toEntry } from '../../decisions/index.js';

/** The keys that a source can give. Others, such as an outcome, are never an import's to remove. */
const SOURCE_KEYS = new Set([
  ...['timestamp', 'labels', 'rationale', 'rule', 'scope', 'alternatives_rejected', 'title', 'context'],
  ...['consequences', 'files', 'status', 'options', 'selected', 'decided_by', 'evidence', 'links', 'supersedes'],
  ...['refs', 'imported'],
]);

/** The entry with what its source says now, and the keys in which it keeps a change of its own instead. */
export function followed(entry: Entry, fresh: Entry): { next: Entry; kept: string[] } {
  const follows = (key: string): boolean => isLeftToSource(entry, key, 'import');
  // compozy drops a record's rationale, with its index row, when the record is superseded.
  const differing = Object.keys(oldValues(entry, fresh)).filter(
    (key) => SOURCE_KEYS.has(key) && (key !== 'rationale' || fresh.rationale !== ''),
  );
  const values = new Map<string, unknown>(Object.entries(fresh));
  const taken = differing.filter(follows).map((key) => [key, values.get(key)]);
  return { next: toEntry({ ...entry, ...Object.fromEntries(taken) }), kept: differing.filter((key) => !follows(key)) };
}

/** Whether an entry came from this record, and not from another log that uses the same id. */
export function isSameRecord(entry: Entry, fresh: Entry): boolean {
  if (entry.source !== fresh.source || entry.id !== fresh.id) return false;
  if (fresh.imported?.from !== undefined && entry.imported?.from === fresh.imported.from) return true;
  const versions = [entry, ...(entry.history ?? []).map(({ old }) => old)];
  return versions.some(({ title, rule }) => rule === fresh.rule || (title !== undefined && title === fresh.title));
}
