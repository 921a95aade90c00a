// The worktree before and after the agent has its turn in it.
import { TiebreakError } from '../../base/errors.js';
import type { Issue } from '../../issues/index.js';
import { isFolder } from '../../platform/files.js';
import type { Project } from '../../project/project.js';
import type { WorkspaceContext } from '../context.js';
import { undoHalfMerge } from '../land/merge-target.js';
import { readWork, saveWork, type Work } from '../work.js';
import { worktreeGit } from '../work-git.js';
import { withContainedBase } from './catch-up.js';
import { issueCopyPath, writeIssueCopy } from './issue-copy.js';
import { repairWorktree, type Snapshot, snapshotWork } from './snapshot.js';
import { isUsable, openWork } from './worktree.js';

/** Clears up after a kill in any step. Undefined when the issue has no worktree to go on in. */
export async function recoverWork(project: Project, id: string): Promise<Work | undefined> {
  const work = readWork(project, id);
  if (!work || !isUsable(project, work)) return undefined;
  repairWorktree(project, work, worktreeGit(project, work));
  await undoHalfMerge(project, work);
  return work;
}

/** Opens the worktree for an agent. */
export async function prepareTurn(step: WorkspaceContext, id: string): Promise<Work> {
  const work = await openWork(step, id);
  // A copy that a kill left may hold a flag that has been answered since, or stand under the issue's old name.
  if (work.issueCopy !== undefined) await snapshotWork(step.project, work);
  return work;
}

/** Gives the agent its copy of the issue. Only the findings of the last attempt still count, as requests. */
export function startTurn(project: Project, opened: Work, issue: Issue): Work {
  const attempt = opened.attempt && { ...opened.attempt, issueHash: '', held: undefined, approval: undefined };
  const work = { ...opened, attempt, asked: false, issueCopy: issueCopyPath(opened, issue) };
  saveWork(project, work);
  writeIssueCopy(work, issue);
  return work;
}

/** Notes that the work waits for a person's answer, which no host may then give. */
export function markAsked(project: Project, work: Work): void {
  saveWork(project, { ...work, asked: true });
}

/** Commits unfinished work to its branch. Should that fail, the files are still there, and the first cause matters more. */
export async function keepUnfinished(project: Project, work: Work): Promise<void> {
  try {
    await snapshotWork(project, work);
  } catch (error) {
    if (!(error instanceof TiebreakError)) throw error;
    project.warn(error.diagnostic);
  }
}

/** Commits what the agent left, to be judged. */
export async function commitWork(step: WorkspaceContext, id: string): Promise<{ work: Work; snapshot: Snapshot }> {
  const { project } = step;
  const known = readWork(project, id);
  if (!known) throw new TiebreakError(`${id} has no work to check`, { remedy: 'Run the issue again.' });
  const opened = isFolder(known.path) ? known : await openWork(step, id);
  await undoHalfMerge(project, opened);
  // What an agent has merged in from the target is not its own change.
  const work = await withContainedBase(worktreeGit(project, opened), opened);
  if (work.base !== opened.base) saveWork(project, work);
  return { work, snapshot: await snapshotWork(project, work) };
}
