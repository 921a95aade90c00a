import { type Entry, type Log, reachIn, readLog, summarizeEntry } from '../decisions/index.js';
import { BrokenPattern } from '../formats/pattern.js';
import type { Project } from '../project/project.js';
import { type Commit, commitsAfter, commitsSince, type Delivery, readDeliveries } from '../recall/index.js';
import {
  activeExceptions,
  type Case,
  type Changes,
  currentIssue,
  exceptedPlans,
  findCommit,
  findTriggers,
  hasStaticCheck,
  judge,
  listPaths,
  pathsInScope,
  readChanges,
} from '../rules/index.js';

/** Each delivery is counted once by its kind, and once by what followed it. */
export type Counts = Record<'deliveries' | 'context' | 'notices' | 'blocks' | FollowUp, number>;

export interface HookStats extends Counts {
  readonly conversations: number;
  /** The time of the oldest delivery that is kept. */
  readonly since: string | null;
  /** The most contradicted first, then the most delivered. `statement` is null once the log has lost the entry. */
  readonly entries: readonly (Counts & { readonly id: string; readonly statement: string | null })[];
}

const COUNTED_AS = { context: 'context', notice: 'notices', block: 'blocks' } as const;

type FollowUp = 'followed' | 'contradicted' | 'excepted' | 'no_change' | 'not_checkable';
type Follower = (delivery: Delivery, entry: Entry | undefined, path: string | undefined) => Promise<FollowUp>;

/** What the hooks have told agents on this machine, and whether the work that followed kept to it. */
export async function hookStats(project: Project): Promise<HookStats> {
  const conversations = readDeliveries(project).filter((lines) => lines.length > 0);
  const deliveries = conversations.flat();
  const since = deliveries.map(({ at }) => at).sort()[0];
  const log = await readLog(project);
  const known = new Map(log.entries.map((entry) => [entry.id, entry]));
  const follow = await createFollowUp(project, log, since);
  const total = noCounts();
  const byEntry = new Map<string, Counts>();
  for (const delivery of deliveries) {
    if (delivery.kind === 'reset') continue;
    for (const { entry: id, path } of delivery.items) {
      const own = byEntry.get(id) ?? noCounts();
      byEntry.set(id, own);
      const after = await follow(delivery, known.get(id), path);
      for (const key of ['deliveries', COUNTED_AS[delivery.kind], after] as const) {
        own[key]++;
        total[key]++;
      }
    }
  }
  const entries = [...byEntry].map(([id, counts]) => {
    const entry = known.get(id);
    return { id, statement: entry ? summarizeEntry(entry) : null, ...counts };
  });
  entries.sort((a, b) => b.contradicted - a.contradicted || b.deliveries - a.deliveries || a.id.localeCompare(b.id));
  return { conversations: conversations.length, since: since ?? null, ...total, entries };
}

function noCounts(): Counts {
  const kinds = { deliveries: 0, context: 0, notices: 0, blocks: 0 };
  return { ...kinds, followed: 0, contradicted: 0, excepted: 0, no_change: 0, not_checkable: 0 };
}

/**
 * Says of a delivery whether the next change to its file kept to the entry: the first later commit that touches the
 * file, else what is uncommitted. Context names no file, so there any file under the entry counts.
 */
async function createFollowUp(project: Project, log: Log, since: string | undefined): Promise<Follower> {
  if (!project.git || since === undefined) return async () => 'not_checkable';
  const exceptions = activeExceptions(log);
  const [commits, head, issue, planned] = await Promise.all([
    commitsSince(project, since),
    findCommit(project, 'HEAD'),
    currentIssue(project),
    exceptedPlans(project, exceptions),
  ]);
  const diffs = new Map<Commit | undefined, Changes>();
  const loadDiff = async (commit: Commit | undefined): Promise<Changes> => {
    const side = commit ? { commit: commit.id } : 'working tree';
    const changes = diffs.get(commit) ?? (await readChanges(project, commit ? commit.parent : head, side));
    diffs.set(commit, changes);
    return changes;
  };
  const verdicts = new Map<string, FollowUp>();
  const reach = reachIn(project);

  const follow = async (delivery: Delivery, entry: Entry, path: string | undefined): Promise<FollowUp> => {
    const occasion = { exceptions, reach, planned, issue: undefined, now: new Date(delivery.at) };
    const concerns = (paths: readonly string[]): boolean => {
      if (path !== undefined) return paths.includes(path);
      const given = { ...occasion, changes: { files: paths.map((one) => ({ path: one })), touches: () => false } };
      return (entry.type === 'coupling' ? findTriggers(entry, given) : pathsInScope(entry, given)).length > 0;
    };
    const commit = commitsAfter(commits, delivery).find(({ paths }) => concerns(paths));
    if (!commit && delivery.root !== project.root) return 'no_change';
    const changes = await loadDiff(commit);
    if (!commit && !concerns(listPaths(changes.files))) return 'no_change';
    const key = JSON.stringify([commit?.id, entry.id, path]);
    const files = changes.files.filter((file) => path === undefined || listPaths([file]).includes(path));
    const given = { ...occasion, issue: commit ? undefined : issue, changes: { ...changes, files } };
    const verdict = verdicts.get(key) ?? (await judgeFollowUp(entry, given));
    verdicts.set(key, verdict);
    return verdict;
  };
  return async (delivery, entry, path) => {
    if (!entry || (entry.type !== 'coupling' && !hasStaticCheck(entry))) return 'not_checkable';
    return follow(delivery, entry, path).catch((error: unknown) => {
      if (error instanceof BrokenPattern) return 'not_checkable';
      throw error;
    });
  };
}

async function judgeFollowUp(entry: Entry, given: Case): Promise<FollowUp> {
  // A notice may be about a file that the entry names but does not check.
  if ((entry.type === 'coupling' ? findTriggers(entry, given) : pathsInScope(entry, given)).length === 0) {
    return 'not_checkable';
  }
  const verdicts = await judge([{ ...entry, check: { ...entry.check, command: undefined } }], given);
  const states = new Set(verdicts.map(({ state }) => state));
  if (states.has('violated')) return 'contradicted';
  if (states.has('broken') || states.has('not_checkable')) return 'not_checkable';
  return states.has('excepted') ? 'excepted' : 'followed';
}
