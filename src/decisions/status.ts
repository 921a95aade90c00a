import type { Entry, Status } from './entry.js';
import { supersededIds } from './links.js';
import type { Log } from './log.js';

type Entries = Pick<Log, 'entries'>;

/** The entries that bind. */
export function activeEntries(log: Entries): Entry[] {
  return log.entries.filter((entry) => getStatus(log, entry) === 'active');
}

/** The effective status: what the entry says, unless a successor has replaced it. */
export function getStatus(log: Entries, entry: Entry): Status {
  if (entry.status !== 'dismissed' && successorIndex(log).has(entry.id)) return 'superseded';
  return entry.status ?? 'active';
}

/** The entries that have replaced this one directly. More than one is a conflict. */
export function findSuccessors(log: Entries, entry: Entry): readonly Entry[] {
  return successorIndex(log).get(entry.id) ?? [];
}

const indexes = new WeakMap<readonly Entry[], Map<string, Entry[]>>();

/**
 * A link counts while its entry is active, and still does once that entry is replaced in turn: the first of three
 * versions does not come back. The link of a proposed, dismissed or merely deprecated entry retires nothing.
 */
function successorIndex({ entries }: Entries): Map<string, Entry[]> {
  const known = indexes.get(entries);
  if (known) return known;
  const index = new Map<string, Entry[]>();
  const linking = entries.filter((entry) => entry.supersedes || entry.links?.supersedes);
  const deprecated = new Map(linking.filter(({ status }) => status === 'deprecated').map((entry) => [entry.id, entry]));
  const counting = new Set(linking.filter(({ status = 'active' }) => status === 'active' || status === 'superseded'));
  for (const successor of counting) {
    for (const id of supersededIds(successor)) {
      const others = index.get(id);
      if (others) others.push(successor);
      else index.set(id, [successor]);
      const replaced = deprecated.get(id);
      if (replaced) counting.add(replaced);
    }
  }
  indexes.set(entries, index);
  return index;
}
