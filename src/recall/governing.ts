import {
  activeEntries,
  coupledPaths,
  type Entry,
  type EntryType,
  getStatus,
  hasExpired,
  isProvisional,
  type Log,
  pathsUnder,
  type Status,
  summarizeEntry,
} from '../decisions/index.js';

/** A path or glob that an entry names, and the key that holds it. */
export interface Claim {
  readonly via: 'files' | 'check.paths' | 'if_changed' | 'paths' | 'evidence';
  readonly pattern: string;
}

export interface Governing extends Claim {
  readonly entry: Entry;
}

/** Enough of an entry to name it in a report. */
export interface Brief {
  readonly id: string;
  readonly type: EntryType;
  /** The effective status. Only `active` binds. */
  readonly status: Status;
  readonly provisional?: true;
  readonly timestamp: string;
  readonly title?: string;
  readonly statement: string;
}

/**
 * The active entries that name a project-relative path, in the log's order. A rule that names no path is not among
 * them, though it holds everywhere. Given `now`, exceptions that have expired are left out.
 */
export function governing(log: Pick<Log, 'entries'>, path: string, now?: Date): Governing[] {
  const entries = activeEntries(log).filter((entry) => !(now && entry.type === 'exception' && hasExpired(entry, now)));
  return findEntriesNaming(entries, [path]);
}

/** Those of `entries`, whatever their status, that name any of the paths. */
export function findEntriesNaming(entries: readonly Entry[], paths: readonly string[]): Governing[] {
  const claimed = claimMatcher(paths);
  return entries.flatMap((entry) => {
    const claim = listClaims(entry).find((one) => claimed(one).length > 0);
    return claim ? { entry, ...claim } : [];
  });
}

/** All that an entry names, the most binding first. Evidence says only that the entry is written down in a file. */
export function listClaims({ type, check, if_changed, paths, files, evidence }: Entry): Claim[] {
  const quoted = evidence?.flatMap(({ path, state }) => (path && state !== 'unresolved' ? path : []));
  return [
    ...claims('check.paths', check?.paths),
    ...claims('if_changed', type === 'coupling' && if_changed ? [if_changed] : []),
    ...claims('paths', type === 'exception' ? paths : []),
    ...claims('files', files),
    ...claims('evidence', quoted),
  ];
}

function claims(via: Claim['via'], patterns: readonly string[] = []): Claim[] {
  return patterns.filter((pattern) => pattern.trim() !== '').map((pattern) => ({ via, pattern }));
}

const PLAIN = /^(?!\.?\/|\.$)[\w./-]*[\w-]$/;

/** Gives those of `paths` that a claim covers. Each pattern is matched once, and a plain one without a glob engine. */
export function claimMatcher(paths: readonly string[]): (claim: Claim) => readonly string[] {
  const known = new Map<string, readonly string[]>();
  const sorted = paths.toSorted();
  const startingWith = (start: string): string[] =>
    sorted.slice(claimPlace(sorted, start), claimPlace(sorted, `${start}\uffff`));
  const match = ({ via, pattern }: Claim): string[] => {
    if (via === 'evidence') return startingWith(pattern).filter((path) => path === pattern);
    if (PLAIN.test(pattern)) return startingWith(pattern).filter((path) => (path[pattern.length] ?? '/') === '/');
    const near = startingWith(/^(?!\.\/)[\w.-][\w./-]*(?<!\/)(?=\/)/.exec(pattern)?.[0] ?? '');
    return via === 'if_changed' ? coupledPaths(pattern, near) : pathsUnder([pattern], near);
  };
  return (claim) => {
    const key = `${claim.via} ${claim.pattern}`;
    const found = known.get(key) ?? match(claim);
    known.set(key, found);
    return found;
  };
}

/** Where a text belongs in a sorted list. */
function claimPlace(sorted: readonly string[], text: string): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((sorted[middle] ?? '') < text) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function toBrief(log: Log, entry: Entry): Brief {
  const { id, type, timestamp, title } = entry;
  const provisional = isProvisional(entry) && { provisional: true as const };
  return {
    id,
    type,
    status: getStatus(log, entry),
    ...provisional,
    timestamp,
    title,
    statement: summarizeEntry(entry),
  };
}
