import { LIMITS } from '../../base/limits.js';
import { type LoggedCommit, readLog, WITH_FILES } from '../../platform/git/log.js';
import { NO_REPOSITORY } from '../../platform/git/run.js';
import { listTree } from '../../platform/git/tree.js';
import type { Commit, Revert } from './history.js';

/** The history up to `head` as plain JSON, for the cache. */
export interface Scan {
  readonly head: string;
  readonly truncated: boolean;
  readonly commits: Commit[];
  readonly changes: [path: string, commits: number[]][];
  readonly tracked: string[];
  readonly reverts: Revert[];
}

/** Reads only the commits that `earlier` lacks if `head` descends from it, and otherwise all. */
export async function scanHistory(
  root: string,
  head: string,
  shallowEnds: readonly string[],
  earlier?: Scan,
): Promise<Scan> {
  const newer = earlier && (await commitsAfter(root, earlier, head));
  const base = newer && earlier;
  const logged = newer ?? (await readRange(root, head));
  const commits = [...(base?.commits ?? [])];
  const changes = new Map(base?.changes);
  const reverts = [...(base?.reverts ?? [])];
  for (const { id, time, message, files: listed } of logged.slice(0, LIMITS.historyCommits).reverse()) {
    // Git shows the commit at which a clone is cut off as adding every file.
    const files = shallowEnds.includes(id) ? [] : listed;
    const at = commits.push({ id, time, size: files.length }) - 1;
    for (const path of files) {
      const known = changes.get(path);
      if (known) known.push(at);
      else changes.set(path, [at]);
    }
    const revert = parseRevert(message);
    if (revert) reverts.push({ at, ...revert });
  }
  const tree = await listTree({ cwd: root, env: NO_REPOSITORY }, head);
  const truncated = base?.truncated ?? logged.length > LIMITS.historyCommits;
  return { head, truncated, commits, changes: [...changes], tracked: tree.map(({ path }) => path), reverts };
}

async function commitsAfter(root: string, earlier: Scan, head: string): Promise<LoggedCommit[] | undefined> {
  if (earlier.commits.length > 2 * LIMITS.historyCommits) return undefined;
  const logged = await readRange(root, `${earlier.head}..${head}`);
  const descends = logged.some(({ parents }) => parents.includes(earlier.head));
  return descends && logged.length <= LIMITS.historyCommits ? logged : undefined;
}

/** Newest first. */
function readRange(root: string, range: string): Promise<LoggedCommit[]> {
  // The earlier head may have been pruned since.
  const flags = ['--date-order', '--ignore-missing', `--max-count=${LIMITS.historyCommits + 1}`];
  return readLog(root, [...WITH_FILES, ...flags, range, '--']);
}

const TAKES_BACK = /^(?:[\w()/!-]{1,40}: |\[[^\]]{1,40}\] )?(?:revert(?:s|ed)?|roll(?:ed)? ?back|back(?:ed)? ?out)\b/i;

function parseRevert(message: string): Omit<Revert, 'at'> | undefined {
  const [subject = ''] = message.split('\n', 1);
  const named = message.matchAll(/\breverts\s+commit\s+([0-9a-f]{7,64})\b/gi);
  const targets = Array.from(named, ([, id = '']) => id.toLowerCase());
  return targets.length > 0 || TAKES_BACK.test(subject) ? { subject: subject.slice(0, 300), targets } : undefined;
}
