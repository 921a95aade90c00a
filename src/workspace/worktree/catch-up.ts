import type { Project } from '../../project/project.js';
import type { Work } from '../work.js';
import { type BoundGit, commitTree, isAncestor, readBranchTip, worktreeGit } from '../work-git.js';
import { snapshotWork } from './snapshot.js';

/** Merges the target into the work, unless they conflict. Landing deals with that. */
export async function catchUp(project: Project, work: Work): Promise<Work> {
  const git = worktreeGit(project, work);
  const tip = await readBranchTip(git, work.target);
  if (tip === undefined || tip === work.base) return work;
  const contained = await withContainedBase(git, work);
  if (tip === contained.base || !(await isAncestor(git, contained.base, tip))) return contained;
  const { commit } = await snapshotWork(project, contained);
  const merged = (await isAncestor(git, commit, tip)) ? tip : await mergeInMemory(git, work, commit, tip);
  const hasMoved = merged !== undefined && (await git.ask(['merge', '--quiet', '--ff-only', merged])) !== undefined;
  return hasMoved ? { ...contained, base: tip } : contained;
}

/** An agent may merge the target itself, and a kill may fall between our own merge and its record. */
export async function withContainedBase(git: BoundGit, work: Work): Promise<Work> {
  if ((await readBranchTip(git, work.target)) === work.base) return work;
  const base = await git.ask(['merge-base', 'HEAD', `refs/heads/${work.target}`]);
  return base !== undefined && (await isAncestor(git, work.base, base)) ? { ...work, base } : work;
}

/** Merges in memory, so that no kill leaves half a merge. Before git 2.38 that always fails, and nothing is lost. */
async function mergeInMemory(git: BoundGit, work: Work, ours: string, theirs: string): Promise<string | undefined> {
  const tree = await git.ask(['merge-tree', '--write-tree', '--no-messages', ours, theirs]);
  return tree && commitTree(git, tree, [ours, theirs], `Merge ${work.target} into ${work.branch}\n`);
}
