import type { Entry } from './entry.js';
import { type Flaw, shortList } from './fault.js';
import { supersededIds } from './links.js';
import type { Log } from './log.js';
import { findSuccessors, getStatus } from './status.js';

/** Entries that supersede each other in a ring. It takes linear time and no recursion, however long the chains. */
export function cycleFlaws({ entries }: Log): Flaw[] {
  const linking = entries.filter((entry) => (entry.supersedes || entry.links) && entry.status !== 'dismissed');
  const byId = new Map(linking.map((entry) => [entry.id, entry]));
  const older = (entry: Entry): Entry[] => supersededIds(entry).flatMap((id) => byId.get(id) ?? []);
  const stuck = leadingToCycles([...byId.values()], older);
  const walkByEntry = new Map<Entry, Entry>();
  const flaws: Flaw[] = [];
  for (const start of stuck) {
    const walk: Entry[] = [];
    let entry: Entry | undefined = start;
    for (; entry && !walkByEntry.has(entry); entry = older(entry).find((next) => stuck.has(next))) {
      walkByEntry.set(entry, start);
      walk.push(entry);
    }
    if (!entry || walk.length === 0 || walkByEntry.get(entry) !== start) continue;
    const ring = walk.slice(walk.indexOf(entry)).map(({ id }) => id);
    const message = `supersession cycle: ${shortList(ring, ' supersedes ')} supersedes ${entry.id}`;
    flaws.push({
      entry,
      kind: 'cycle',
      others: ring,
      message,
      remedy: 'Remove the link that points at a later entry.',
    });
  }
  return flaws;
}

/** What is left after peeling off, again and again, each entry that points at none of the rest. */
function leadingToCycles(entries: readonly Entry[], older: (entry: Entry) => Entry[]): Set<Entry> {
  const open = new Map(entries.map((entry) => [entry, older(entry).length]));
  const newer = new Map(entries.map((entry): [Entry, Entry[]] => [entry, []]));
  for (const entry of entries) for (const target of older(entry)) newer.get(target)?.push(entry);
  const peeled = entries.filter((entry) => open.get(entry) === 0);
  for (const entry of peeled) {
    open.delete(entry);
    for (const successor of newer.get(entry) ?? []) {
      const left = (open.get(successor) ?? 0) - 1;
      open.set(successor, left);
      if (left === 0) peeled.push(successor);
    }
  }
  return new Set(open.keys());
}

/** Entries with two successors. That is settled once only one line is still active, or both end in the same entry. */
export function conflictFlaws(log: Log): Flaw[] {
  const latest = new Map<Entry, Entry>();
  return log.entries.flatMap((entry): Flaw[] => {
    const successors = findSuccessors(log, entry);
    if (successors.length < 2) return [];
    const ends = successors.map((successor) => latestVersion(log, successor, latest));
    const rivals = [...new Set(ends.filter((end) => getStatus(log, end) === 'active').map(({ id }) => id))];
    if (rivals.length < 2) return [];
    const message = `conflict: ${entry.id} is superseded by ${rivals.length} successors, ${shortList(rivals)}`;
    const remedy = 'Keep one, and retire the rest with `tiebreak decisions deprecate ID`.';
    return [{ entry, kind: 'conflict', others: rivals, message, remedy }];
  });
}

function latestVersion(log: Log, start: Entry, known: Map<Entry, Entry>): Entry {
  const chain = new Set<Entry>();
  let end = start;
  for (let next: Entry | undefined = start; next && !chain.has(next); next = findSuccessors(log, end)[0]) {
    chain.add(next);
    end = known.get(next) ?? next;
    if (known.has(next)) break;
  }
  for (const entry of chain) known.set(entry, end);
  return end;
}

/** The entries that this one replaces and those that replace it or would, at any remove, each before its successor. */
export function traceLineage({ entries }: Log, entry: Entry): Entry[] {
  const byId = new Map(entries.map((other) => [other.id, other]));
  const claimants = new Map<string, Entry[]>();
  for (const other of entries) {
    for (const id of supersededIds(other)) claimants.set(id, [...(claimants.get(id) ?? []), other]);
  }
  const earlier = reachable(entry, (from) => supersededIds(from).flatMap((id) => byId.get(id) ?? []));
  const later = reachable(entry, (from) => claimants.get(from.id) ?? []);
  return [...new Set([...earlier.toReversed(), ...later])];
}

/** Nearest first, starting with `start`. It ends on a cycle too. */
function reachable(start: Entry, next: (from: Entry) => readonly Entry[]): Entry[] {
  const found = new Set([start]);
  for (const entry of found) for (const other of next(entry)) found.add(other);
  return [...found];
}
