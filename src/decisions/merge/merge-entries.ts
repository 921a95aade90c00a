import { TiebreakError } from '../../base/errors.js';
import { changedKeys, sameData } from '../compare.js';
import type { Entry } from '../entry.js';
import { parseFragments } from '../fragments.js';
import { supplants } from '../merge-copies.js';

/** The versions that a merge starts from. Two branches that each made the file have no base. */
export interface Sides<T> {
  readonly base?: T;
  readonly ours: T;
  readonly theirs: T;
}

export interface Clash {
  readonly ours: Entry;
  readonly theirs: Entry;
}

export interface MergedEntries {
  /** Ours in their order, then those that only they have. Of a clash it holds our version. */
  readonly entries: Entry[];
  readonly clashes: Clash[];
  /** The ids that one side had removed. Nothing deletes an entry, so they stay. */
  readonly restored: string[];
}

type MergedFragment =
  | { readonly kind: 'merged'; readonly bytes: Buffer }
  /** `strangers` are different entries: git took a compacted fragment and a new one for a renamed file. */
  | ({ readonly kind: 'clash' | 'strangers' } & Clash);

export function mergeEntries({ base = [], ours, theirs }: Sides<readonly Entry[]>): MergedEntries {
  const [before, own, other] = [byId(base), byId(ours), byId(theirs)];
  const merged = new Map([...own, ...other]);
  const clashes: Clash[] = [];
  for (const entry of ours) {
    const rival = other.get(entry.id);
    if (!rival) continue;
    const winner = pickWinner({ base: before.get(entry.id), ours: entry, theirs: rival });
    merged.set(entry.id, winner ?? entry);
    if (!winner) clashes.push({ ours: entry, theirs: rival });
  }
  const restored = [...before.keys()].filter((id) => own.has(id) !== other.has(id));
  return { entries: [...merged.values()], clashes, restored };
}

/** The version that holds the changes of both sides, if one does. Two histories are never woven together. */
function pickWinner({ base, ours, theirs }: Sides<Entry>): Entry | undefined {
  if (sameData(ours, theirs) || sameData(base, theirs)) return ours;
  if (sameData(base, ours)) return theirs;
  if (supplants(ours, theirs)) return ours;
  return supplants(theirs, ours) ? theirs : undefined;
}

export function describeClash({ ours, theirs }: Clash): string {
  const keys = changedKeys(ours, theirs).filter((key) => key !== 'integrity');
  return `the two sides of the merge disagree on ${ours.id} (${keys.join(', ') || 'integrity'})`;
}

export const CLASH_REMEDY = "Keep one side's whole entry, then make the other side's change again with its command.";

function byId(entries: readonly Entry[]): Map<string, Entry> {
  return new Map(entries.map((entry) => [entry.id, entry]));
}

/** Picks the version of a fragment that holds both sides' changes. Throws if a side cannot be read. */
export function mergeFragment(path: string, sides: Sides<Buffer>): MergedFragment {
  const [ours, theirs] = [readSide(path, sides.ours, 'our'), readSide(path, sides.theirs, 'their')];
  if (ours.id !== theirs.id) return { kind: 'strangers', ours, theirs };
  const base = sides.base && parseFragments([{ path, bytes: sides.base }]).stored[0]?.entry;
  const winner = pickWinner({ base, ours, theirs });
  if (!winner) return { kind: 'clash', ours, theirs };
  return { kind: 'merged', bytes: winner === ours ? sides.ours : sides.theirs };
}

function readSide(path: string, bytes: Buffer, whose: 'our' | 'their'): Entry {
  const { stored, faults } = parseFragments([{ path, bytes }]);
  if (stored[0]) return stored[0].entry;
  throw new TiebreakError(`${whose} side of the merge: ${faults[0]?.message}`, { path, remedy: faults[0]?.remedy });
}
