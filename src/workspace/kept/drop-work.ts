import { TiebreakError } from '../../base/errors.js';
import type { Project } from '../../project/project.js';
import { findCheckout } from '../land/checkout.js';
import { dropLanding, readLanding } from '../land/records.js';
import { readWork } from '../work.js';
import { checkoutGit, readBranchTip } from '../work-git.js';
import { snapshotWork } from '../worktree/snapshot.js';
import { recoverWork } from '../worktree/turns.js';
import { closeWork } from '../worktree/worktree.js';

/**
 * Removes the worktree and the branch of work that has not landed, so that the next attempt starts afresh. Gives its
 * last commit, which a ref under `refs/tiebreak/rejected/` keeps from git's garbage collection.
 */
export async function dropWork(project: Project, id: string): Promise<string | undefined> {
  const git = checkoutGit(project);
  const work = readWork(project, id);
  const branch = work?.branch ?? readLanding(project, id)?.branch ?? `tiebreak/${id}`;
  const checkout = await findCheckout(project, branch);
  if (checkout && checkout.top !== work?.path) {
    throw new TiebreakError(`${branch} is checked out`, { path: checkout.top, remedy: 'Switch to another branch.' });
  }
  const usable = await recoverWork(project, id);
  const commit = usable ? (await snapshotWork(project, usable)).commit : await readBranchTip(git, branch);
  if (commit) await git.run(['update-ref', `refs/tiebreak/rejected/${id}/${commit.slice(0, 12)}`, commit]);
  if (work) await closeWork(project, work, { keepBranch: false });
  else await git.run(['update-ref', '-d', `refs/heads/${branch}`]);
  dropLanding(project, id);
  return commit;
}
