import { isFolder } from '../../platform/files.js';
import { splitOnNul } from '../../platform/git/run.js';
import type { Project } from '../../project/project.js';
import { isSetUp } from '../install/set-up.js';
import { listChangedSubmodules } from '../install/submodules.js';
import { exclusionTest, type Work } from '../work.js';
import { checkoutGit, findWorktreeGitDir, fromTop, readBranchTip, worktreeGit } from '../work-git.js';

/** Whether an agent may have left files in the worktree. */
export function holdsWork(project: Project, work: Work): boolean {
  const gitDir = findWorktreeGitDir(project, work.path);
  return gitDir !== undefined && isSetUp(gitDir) && isFolder(work.path);
}

/** The files whose changes, committed or not, the target lacks. */
export async function unlandedFiles(project: Project, work: Work): Promise<string[]> {
  return [
    ...new Set([...(await listCommittedChanges(project, work)), ...(await listUncommittedChanges(project, work))]),
  ].sort();
}

/** By content and not by ancestry, as landing and most pull requests squash a branch. */
async function listCommittedChanges(project: Project, work: Work): Promise<string[]> {
  const git = checkoutGit(project);
  const tip = await readBranchTip(git, work.branch);
  if (tip === undefined) return [];
  const target = (await readBranchTip(git, work.target)) ?? 'HEAD';
  const fork = (await git.ask(['merge-base', target, tip])) ?? target;
  const changedFrom = async (commit: string): Promise<string[]> =>
    splitOnNul(await git.run(['diff-tree', '-r', '--name-only', '-z', commit, tip, '--']));
  const differing = new Set(await changedFrom(target));
  return (await changedFrom(fork)).filter((path) => differing.has(path));
}

async function listUncommittedChanges(project: Project, work: Work): Promise<string[]> {
  if (!holdsWork(project, work)) return [];
  const flags = ['--no-renames', '--ignore-submodules=dirty', '-uall'];
  const rows = await worktreeGit(project, work).run(['status', '--porcelain', '-z', ...flags]);
  const isExcluded = exclusionTest(work);
  const issueCopy = work.issueCopy && fromTop(work, work.issueCopy);
  const listed = splitOnNul(rows).map((row) => row.slice(3));
  return [...new Set([...listed, ...(await listChangedSubmodules(project, work.path))])].filter(
    (path) => !isExcluded(path) && path !== issueCopy,
  );
}
