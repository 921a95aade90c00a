import type { Entry, Log } from '../decisions/index.js';
import { reachIn } from '../decisions/index.js';
import { BrokenPattern } from '../formats/pattern.js';
import type { Project } from '../project/project.js';
import type { Delivery } from '../recall/index.js';
import { type Commit, commitsAfter, commitsSince } from '../recall/index.js';
import type { Case } from '../rules/index.js';
import {
  activeExceptions,
  type Changes,
  commitOf,
  currentIssue,
  exceptedPlans,
  hasStaticCheck,
  judge,
  pathsInScope,
  pathsOf,
  readChanges,
  triggersOf,
} from '../rules/index.js';

export type FollowUp = 'followed' | 'contradicted' | 'excepted' | 'no_change' | 'not_checkable';
type Follower = (delivery: Delivery, entry: Entry | undefined, path: string | undefined) => Promise<FollowUp>;

/**
 * Says of a delivery whether the next change to its file kept to the entry: the first later commit that touches the
 * file, else what is uncommitted. Context names no file, so there any file under the entry counts.
 */
export async function follower(project: Project, log: Log, since: string | undefined): Promise<Follower> {
  if (!project.git || since === undefined) return async () => 'not_checkable';
  const exceptions = activeExceptions(log);
  const [commits, head, issue, planned] = await Promise.all([
    commitsSince(project, since),
    commitOf(project, 'HEAD'),
    currentIssue(project),
    exceptedPlans(project, exceptions),
  ]);
  const diffs = new Map<Commit | undefined, Changes>();
  const diffOf = async (commit: Commit | undefined): Promise<Changes> => {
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
      return (entry.type === 'coupling' ? triggersOf(entry, given) : pathsInScope(entry, given)).length > 0;
    };
    const commit = commitsAfter(commits, delivery).find(({ paths }) => concerns(paths));
    if (!commit && delivery.root !== project.root) return 'no_change';
    const changes = await diffOf(commit);
    if (!commit && !concerns(pathsOf(changes.files))) return 'no_change';
    const key = JSON.stringify([commit?.id, entry.id, path]);
    const files = changes.files.filter((file) => path === undefined || pathsOf([file]).includes(path));
    const given = { ...occasion, issue: commit ? undefined : issue, changes: { ...changes, files } };
    const verdict = verdicts.get(key) ?? (await verdictOn(entry, given));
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

async function verdictOn(entry: Entry, given: Case): Promise<FollowUp> {
  // A notice may be about a file that the entry names but does not check.
  if ((entry.type === 'coupling' ? triggersOf(entry, given) : pathsInScope(entry, given)).length === 0) {
    return 'not_checkable';
  }
  const verdicts = await judge([{ ...entry, check: { ...entry.check, command: undefined } }], given);
  const states = new Set(verdicts.map(({ state }) => state));
  if (states.has('violated')) return 'contradicted';
  if (states.has('broken') || states.has('not_checkable')) return 'not_checkable';
  return states.has('excepted') ? 'excepted' : 'followed';
}
