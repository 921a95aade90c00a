import { join } from 'node:path';
import { UsageError } from '../../base/errors.js';
import type { Entry, Log } from '../../decisions/index.js';
import { activeEntries, getStatus, hasExpired, isRequiredRule, readLog, traceLineage } from '../../decisions/index.js';
import { isFolder } from '../../platform/files.js';
import { fs } from '../../platform/fs.js';
import { formatCommitTime } from '../../platform/git/log.js';
import { type Project, relativePath } from '../../project/project.js';
import {
  type Brief,
  type Claim,
  claimMatcher,
  findEntriesNaming,
  type Governing,
  listClaims,
  toBrief,
} from '../governing.js';
import { formerNames } from '../history/file-commits.js';
import type { History } from '../history/history.js';
import { readHistory } from '../history/read-history.js';
import { changesSince, entryScope, measureStaleness, predatesHistory, type Staleness } from '../history/staleness.js';
import type { Fallback } from './path-fallback.js';

export interface PathResult
  extends Brief,
    Claim,
    Pick<Entry, 'rationale' | 'enforcement' | 'check' | 'tier' | 'then_check' | 'expires' | 'issue' | 'outcome'> {
  /** Its chain of supersession, oldest first, with the entry itself. */
  readonly lineage: Brief[];
  /** Whether the path was committed to since the entry was recorded; null when that cannot be told. */
  readonly changed_since: boolean | null;
  readonly commits_since: number;
  readonly last_changed?: string;
  /** Of the entry as a whole, over all its files. */
  readonly staleness: Pick<Staleness, 'state' | 'score'>;
}

export interface PathAnswer extends Omit<Fallback, 'basis'> {
  readonly path: string;
  readonly exists: boolean;
  /** True only when an active entry governs the path. */
  readonly grounded: boolean;
  readonly basis: 'log' | Fallback['basis'];
  /** Active entries only, the most binding first. */
  readonly results: PathResult[];
  /** Required rules that name no path, and so hold here too. */
  readonly everywhere: Brief[];
  /** Proposed, superseded and deprecated entries that name the path. None of them binds. */
  readonly not_binding: Brief[];
  /** Active entries that name the file only as it was called before a rename. Hooks and audits no longer apply them. */
  readonly before_rename: (Brief & { readonly path: string })[];
  readonly history: Pick<History, 'state' | 'note'>;
}

/** What governs a file or a folder. `path` is absolute, or relative to the project root. */
export async function whyPath(project: Project, { path: typed }: { readonly path: string }): Promise<PathAnswer> {
  const path = relativePath(project, typed);
  if (path === '..' || path.startsWith('../') || path.includes('\0')) {
    throw new UsageError(`${typed} is not a path in the project`, { remedy: `Give a path under ${project.root}.` });
  }
  const log = await readLog(project);
  const history = await readHistory(project);
  const absolute = join(project.root, path);
  const exists = fs.existsSync(absolute);
  const paths = exists && isFolder(absolute) ? filesWithin(path, history) : [path];
  const now = project.clock.now();
  const named = findEntriesNaming(log.entries, paths);
  const results = named
    .filter(
      ({ entry }) => getStatus(log, entry) === 'active' && !(entry.type === 'exception' && hasExpired(entry, now)),
    )
    .reverse()
    .sort((one, other) => pathRank(one) - pathRank(other))
    .map((found) => toResult(log, history, found, paths));
  const inLineage = new Set(results.flatMap(({ lineage }) => lineage.map(({ id }) => id)));
  const grounded = results.length > 0;
  return {
    path: path || '.',
    exists,
    grounded,
    ...(grounded
      ? { basis: 'log', commits: [], comments: [] }
      : await (await import('./path-fallback.js')).fallbackFor(project, history, path)),
    results,
    everywhere: activeEntries(log)
      .filter((entry) => isRequiredRule(entry) && entryScope(entry).length === 0 && !inLineage.has(entry.id))
      .map((entry) => toBrief(log, entry)),
    not_binding: named
      .map(({ entry }) => toBrief(log, entry))
      .filter(({ id, status }) => status !== 'active' && status !== 'dismissed' && !inLineage.has(id)),
    before_rename: await leftBehind(project, log, history, path),
    history: { state: history.state, ...(history.note && { note: history.note }) },
  };
}

async function leftBehind(
  { root }: Project,
  log: Log,
  history: History,
  path: string,
): Promise<PathAnswer['before_rename']> {
  const names = await formerNames(root, history, path);
  if (names.length === 0) return [];
  const active = activeEntries(log).filter(({ type }) => type !== 'exception');
  const current = new Set(findEntriesNaming(active, [path]).map(({ entry }) => entry));
  const others = active.filter((entry) => !current.has(entry));
  return names.flatMap((name) =>
    findEntriesNaming(others, [name]).map(({ entry }) => ({ ...toBrief(log, entry), path: name })),
  );
}

function filesWithin(folder: string, { tracked }: History): string[] {
  return folder === '' ? [...tracked] : [folder, ...[...tracked].filter((path) => path.startsWith(`${folder}/`))];
}

const ORDER = ['exception', 'decision', 'rule', 'coupling'];

function pathRank({ entry, via }: Governing): number {
  if (via === 'evidence') return ORDER.length;
  return isRequiredRule(entry) ? -1 : ORDER.indexOf(entry.type);
}

function toResult(log: Log, history: History, { entry, ...claim }: Governing, paths: readonly string[]): PathResult {
  const { rationale, enforcement, check, tier, then_check, expires, issue, outcome } = entry;
  const since = changesSince(entry, history);
  const own = claimedAmong(entry, paths);
  const commits = [...new Set(own.flatMap((path) => since?.(path) ?? []))].sort((one, other) => one - other);
  const last = history.commits[commits.at(-1) ?? -1];
  const isKnown = since !== undefined && !predatesHistory(entry, history);
  const { state, score } = measureStaleness(entry, history);
  return {
    ...toBrief(log, entry),
    ...claim,
    ...{ rationale, enforcement, check, tier, then_check, expires, issue, outcome },
    lineage: traceLineage(log, entry).map((other) => toBrief(log, other)),
    changed_since: last !== undefined || (isKnown ? false : null),
    commits_since: commits.length,
    ...(last && { last_changed: formatCommitTime(last.time) }),
    staleness: { state, score },
  };
}

/** In a folder, only changes to the files that the entry names count against it. */
function claimedAmong(entry: Entry, paths: readonly string[]): readonly string[] {
  return paths.length === 1 ? paths : listClaims(entry).flatMap(claimMatcher(paths));
}
