export interface Commit {
  readonly id: string;
  /** When it was committed, in seconds. */
  readonly time: number;
  /** How many of the project's files it changed; none for a merge. */
  readonly size: number;
}

/** A commit that says it takes something back. */
export interface Revert {
  /** Its place in `History.commits`. */
  readonly at: number;
  readonly subject: string;
  /** The commit ids that its message names as reverted, perhaps shortened. */
  readonly targets: readonly string[];
}

/** What git knows of the project's files up to HEAD. Paths are relative to the project root. */
export interface History {
  /** `shallow` and `truncated` hold only the later commits; the last three hold nothing. */
  readonly state: 'complete' | 'shallow' | 'truncated' | 'no_git' | 'no_commits' | 'unreadable';
  /** For any state but `complete`: a sentence that says what is missing. */
  readonly note?: string;
  /** Oldest first, each after its parents. */
  readonly commits: readonly Commit[];
  /** For every file, present or deleted: the places in `commits` of those that changed it, in rising order. */
  readonly changes: ReadonlyMap<string, readonly number[]>;
  /** The files at HEAD. */
  readonly tracked: ReadonlySet<string>;
  readonly reverts: readonly Revert[];
  /** The folder of the log's fragments, whose first commits tell when entries arrived. */
  readonly fragments: string;
}

interface Partner {
  readonly path: string;
  /** In how many commits both files changed. */
  readonly together: number;
  /** Those commits as a share of the first file's, from 0 to 1. */
  readonly share: number;
}

/** A commit larger than this is a sweep, such as a reformatting, and ties nothing together. */
const SWEEP_FILES = 30;
const FEWEST_TOGETHER = 2;
const LEAST_SHARE = 0.3;

const inverted = new WeakMap<History, string[][]>();

export function lastChange({ changes, commits }: History, path: string): Commit | undefined {
  return commits[changes.get(path)?.at(-1) ?? -1];
}

/** The present files that usually change along with one, the closest first. */
export function coChanged(history: History, path: string): Partner[] {
  const own = (history.changes.get(path) ?? []).filter((at) => !isBulkCommit(history, at));
  if (own.length < FEWEST_TOGETHER) return [];
  const files = filesByCommit(history);
  const counts = new Map<string, number>();
  for (const other of own.flatMap((at) => files[at] ?? [])) counts.set(other, (counts.get(other) ?? 0) + 1);
  counts.delete(path);
  return Array.from(counts, ([other, together]) => ({ path: other, together, share: together / own.length }))
    .filter(({ together, share }) => together >= FEWEST_TOGETHER && share >= LEAST_SHARE)
    .sort((one, other) => other.together - one.together || (one.path < other.path ? -1 : 1));
}

export function isBulkCommit({ commits }: History, at: number): boolean {
  return (commits[at]?.size ?? 0) > SWEEP_FILES;
}

function filesByCommit(history: History): string[][] {
  const known = inverted.get(history);
  if (known) return known;
  const files = history.commits.map((): string[] => []);
  for (const path of history.tracked) for (const at of history.changes.get(path) ?? []) files[at]?.push(path);
  inverted.set(history, files);
  return files;
}
