import { TiebreakError } from '../../base/errors.js';
import { tryGit } from '../../platform/git.js';
import type { Project } from '../../project/project.js';
import { revisionTree, type Snapshot, stagedTree, unknownRevision, workingTree } from '../snapshot.js';
import { commitOf, type Side, topOf } from './git-diff.js';

/** The two ends of a diff. Before the first commit it has no older one. */
export interface Comparison {
  readonly label: string;
  /** The revision whose command checks may run. */
  readonly base: string | undefined;
  /** Where the diff starts: the base, or the commit at which a branch left it. */
  readonly start: string | undefined;
  /** The commit that is being merged in. */
  readonly merged?: string;
  readonly side: Side;
  readonly snapshot: Snapshot;
}

export async function uncommitted(project: Project, staged: boolean): Promise<Comparison> {
  const [head, merged] = await Promise.all([commitOf(project, 'HEAD'), commitOf(project, 'MERGE_HEAD')]);
  const older = { base: head, start: head, merged };
  return staged
    ? { ...older, label: 'the staged changes', side: 'index', snapshot: stagedTree(project) }
    : { ...older, label: 'the working tree', side: 'working tree', snapshot: workingTree(project) };
}

/** `REV`, `REV..TIP` or `REV...TIP`: what the tip has done since it left the revision, as a pull request shows it. */
export async function range(project: Project, given: string): Promise<Comparison> {
  const [from = '', to] = given.split(/\.{2,3}(.*)/s);
  const tip = to || 'HEAD';
  const [base, commit] = [await knownCommit(project, from), await knownCommit(project, tip)];
  const { exitCode, stdout } = await tryGit(['merge-base', base, commit], { cwd: topOf(project) });
  if (exitCode !== 0) {
    throw new TiebreakError(`${from} and ${tip} have no commit in common`, {
      remedy: 'In a shallow clone, run `git fetch --unshallow`.',
    });
  }
  const start = stdout.toString().trim();
  return { label: `${from}...${tip}`, base, start, side: { commit }, snapshot: revisionTree(project, commit) };
}

async function knownCommit(project: Project, revision: string): Promise<string> {
  const commit = await commitOf(project, revision);
  if (commit) return commit;
  throw unknownRevision(revision);
}
