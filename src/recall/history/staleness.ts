import { type Entry, parseTime } from '../../decisions/index.js';
import { type Claim, claimMatcher, listClaims } from '../governing.js';
import type { History } from './history.js';

export interface Staleness {
  /** `unscoped` names no files. `unknown` has no date, no history to go by, or no file that git knows. */
  readonly state: 'fresh' | 'stale' | 'unscoped' | 'unknown';
  /** The share of its files that were committed to since it was recorded; 0 where that is not known. */
  readonly score: number;
  /** How many files it names, with folders and globs expanded. */
  readonly files: number;
  readonly changed: readonly string[];
}

const STALE_FROM = 0.5;

export function measureStaleness(entry: Entry, history: History): Staleness {
  if (entryScope(entry).length === 0) return { state: 'unscoped', score: 0, files: 0, changed: [] };
  const since = changesSince(entry, history);
  const named = governedFiles(entry, history);
  const changed = named.filter((path) => since?.(path).length).sort();
  // A file that was gone before the entry was recorded was never one of its files.
  const files = new Set([...named.filter((path) => history.tracked.has(path)), ...changed]).size;
  if (!since || files === 0) return { state: 'unknown', score: 0, files, changed };
  const score = changed.length / files;
  if (score >= STALE_FROM) return { state: 'stale', score, files, changed };
  return { state: predatesHistory(entry, history) ? 'unknown' : 'fresh', score, files, changed };
}

/** The paths and globs that an entry is about. A file that only quotes it is not one of them. */
export function entryScope(entry: Entry): Claim[] {
  return listClaims(entry).filter(({ via }) => via !== 'evidence');
}

/** The files, present or deleted, that git knows within an entry's scope. */
export function governedFiles(entry: Entry, history: History): string[] {
  return [...new Set(entryScope(entry).flatMap(createMatcher(history)))];
}

/** Gives the places of the commits that changed a file since an entry was recorded. Undefined if that cannot be told. */
export function changesSince(entry: Entry, history: History): ((path: string) => number[]) | undefined {
  const isLater = laterThan(entry, history);
  if (!isLater) return undefined;
  const arrival = findArrival(entry, history);
  const own = citedCommits(entry);
  return (path) =>
    (history.changes.get(path) ?? []).filter((at, nth) => {
      // Carrying a decision out is no drift from it: an issue's work lands with its entries, and so may a new file.
      if (at === arrival && (entry.issue || nth === 0)) return false;
      return isLater(at) && !own.some((id) => history.commits[at]?.id.startsWith(id));
    });
}

/** Tests whether the commit at a place came after an entry. Without a date, the entry dates from its first commit. */
export function laterThan(entry: Entry, history: History): ((at: number) => boolean) | undefined {
  const recorded = Math.floor(parseTime(entry.timestamp) / 1000);
  const arrival = findArrival(entry, history);
  if (history.commits.length === 0) return undefined;
  if (Number.isNaN(recorded)) return arrival === undefined ? undefined : (at) => at > arrival;
  return (at) => {
    const time = history.commits[at]?.time ?? 0;
    // Within one second, only the order of commits can tell.
    return time === recorded ? arrival !== undefined && at >= arrival : time > recorded;
  };
}

/** The place of the commit that first held an entry's fragment. History keeps it after a compaction. */
export function findArrival(entry: Entry, history: History): number | undefined {
  if (predatesHistory(entry, history)) return undefined;
  return history.changes.get(`${history.fragments}/${entry.id}.json`)?.[0];
}

/** The commits that an entry was drawn from or proven by. */
export function citedCommits({ evidence = [], reconciliation }: Entry): string[] {
  return [...evidence, ...(reconciliation?.citations ?? [])].flatMap(({ commit }) =>
    commit && commit.length >= 7 ? commit : [],
  );
}

/** True when commits that are out of sight may have come after the entry. */
export function predatesHistory(entry: Entry, { state, commits }: History): boolean {
  return state !== 'complete' && parseTime(entry.timestamp) < (commits[0]?.time ?? 0) * 1000;
}

const matchers = new WeakMap<History, (claim: Claim) => readonly string[]>();

function createMatcher(history: History): (claim: Claim) => readonly string[] {
  const matcher = matchers.get(history) ?? claimMatcher([...new Set([...history.tracked, ...history.changes.keys()])]);
  matchers.set(history, matcher);
  return matcher;
}
