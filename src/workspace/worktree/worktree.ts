// The record is written before anything else is made and removed last, so that no kill leaves an unreported worktree.
import { basename, join } from 'node:path';
import { TiebreakError } from '../../base/errors.js';
import { isFolder, listNames } from '../../platform/files.js';
import { fs } from '../../platform/fs.js';
import { withLock } from '../../platform/lock.js';
import { lockPath, type Project, relativePath } from '../../project/project.js';
import type { WorkspaceContext } from '../context.js';
import { isOurs, isSetUp, refreshSetUp, setUp } from '../install/set-up.js';
import { forgetWork, readWork, saveWork, type Work } from '../work.js';
import { checkoutGit, registrationOf, repositoryOf, tipOf, worktreeGit } from '../work-git.js';
import { catchUp } from './catch-up.js';
import { newWork, placeFor } from './new-work.js';
import { mendWorktree } from './snapshot.js';

/** Gives an issue's worktree, set up and as near to its target as a clean merge brings it. Earlier work in it stays. */
export async function openWork(step: WorkspaceContext, id: string): Promise<Work> {
  const { project, signal } = step;
  signal?.throwIfAborted();
  const recorded = readWork(project, id) ?? (await newWork(step, id));
  const work = isUsable(project, recorded) ? reopened(project, recorded) : await created(step, recorded);
  const current = await catchUp(project, work);
  if (JSON.stringify(current) !== JSON.stringify(readWork(project, id))) saveWork(project, current);
  return current;
}

/** Removes the worktree with all that is not committed in it, and the record. It may be repeated. */
export async function closeWork(project: Project, work: Work, { keepBranch }: { keepBranch: boolean }): Promise<void> {
  await withWorktreesLock(project, async () => {
    unregister(project, work.path);
    const git = checkoutGit(project);
    if (keepBranch || (await git.ask(['branch', '--delete', '--force', work.branch])) !== undefined) return;
    if ((await tipOf(git, work.branch)) === undefined) return;
    project.warn({ message: `${work.branch} could not be deleted`, remedy: 'Delete it once it is not checked out.' });
  });
  await emptyTrash(work.path);
  forgetWork(project, work.id);
}

/** Whether the worktree is there and set up. */
export function isUsable(project: Project, work: Work): boolean {
  const gitDir = registrationOf(project, work.path);
  return gitDir !== undefined && isSetUp(gitDir) && listNames(work.path).length > 0;
}

function reopened(project: Project, work: Work): Work {
  const git = worktreeGit(project, work);
  mendWorktree(project, work, git);
  return refreshSetUp(project, work, git);
}

async function created(step: WorkspaceContext, recorded: Work): Promise<Work> {
  const { project } = step;
  const git = checkoutGit(project);
  const work = { ...recorded, ...(await placeFor(project, recorded.id)) };
  refuseOccupied(project, work);
  if (isUsable(project, work)) return reopened(project, work);
  await withWorktreesLock(project, async () => {
    unregister(project, recorded.path);
    unregister(project, work.path);
    saveWork(project, work);
    const branchLock = join(repositoryOf(project).commonDir, 'refs', 'heads', `${work.branch}.lock`);
    if (fs.existsSync(branchLock)) fs.rmSync(branchLock, { force: true });
    const exists = (await tipOf(git, work.branch)) !== undefined;
    const source = exists ? [work.path, work.branch] : ['--no-track', '-b', work.branch, work.path, work.base];
    await git.run(['worktree', 'add', '--quiet', '--no-checkout', ...source]);
  });
  await Promise.all([recorded.path, work.path].map(emptyTrash));
  // The files are written with no lock held, as that is slow in a large repository.
  return setUp(step, work, worktreeGit(project, work));
}

function refuseOccupied(project: Project, work: Work): void {
  const gitDir = registrationOf(project, work.path);
  if ((gitDir && isOurs(gitDir)) || listNames(work.path).length === 0) return;
  throw new TiebreakError(`the worktree of ${work.id} belongs here, but no run has made this folder`, {
    path: relativePath(project, work.path),
    remedy: 'Move it away. If the repository has been moved, run `git worktree repair` with this path.',
  });
}

/** Git reads every worktree's folder when it adds one or deletes a branch, and fails on one that is half made. */
function withWorktreesLock(project: Project, action: () => Promise<void>): Promise<void> {
  return withLock(lockPath(project, 'worktrees', 'shared'), action);
}

/**
 * Not `git worktree prune`, which would also drop the user's worktrees on a disk that is away. Each folder is renamed
 * before it is emptied, so that no kill leaves half of one to be taken for work.
 */
function unregister(project: Project, path: string): void {
  const gitDir = registrationOf(project, path);
  if (gitDir === undefined || (!isOurs(gitDir) && listNames(path).length > 0)) return;
  if (isFolder(path)) {
    fs.rmSync(trashOf(path), { recursive: true, force: true });
    fs.renameSync(path, trashOf(path));
  }
  const trash = join(repositoryOf(project).commonDir, `tiebreak-removing-${basename(gitDir)}`);
  fs.rmSync(trash, { recursive: true, force: true });
  fs.renameSync(gitDir, trash);
  fs.rmSync(trash, { recursive: true, force: true });
}

function trashOf(path: string): string {
  return `${path}.removing`;
}

function emptyTrash(path: string): Promise<void> {
  return fs.promises.rm(trashOf(path), { recursive: true, force: true, maxRetries: 2 });
}
