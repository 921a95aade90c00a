import { basename, join } from 'node:path';
import { TiebreakError } from '../../base/errors.js';
import { runStore } from '../../engine/index.js';
import { endLeftovers } from '../../hosts/index.js';
import { listNames } from '../../platform/files.js';
import { tryLock } from '../../platform/lock.js';
import type { Project } from '../../project/project.js';
import {
  closeWork,
  finishLandings,
  holdsWork,
  refreshSetUp,
  removeCleanRooms,
  requireRepository,
  snapshotWork,
  unlandedFiles,
  type Work,
  worktreeGit,
} from '../../workspace/index.js';
import { BACKLOG_RUN } from '../run/status.js';
import { type KeptWork, listWorktrees, surveyWork, type WorkState } from './list.js';

interface CleanInput {
  /** Also removes the worktrees of open issues. Their changes stay on their branches. */
  readonly force?: boolean;
  readonly dryRun?: boolean;
}

export interface CleanedWork extends KeptWork {
  /** `worktree` where the branch stays, as it holds changes that have not landed. */
  readonly removed: 'all' | 'worktree' | 'nothing';
  /** Why it could not be removed. */
  readonly error?: string;
}

export interface CleanReport {
  readonly worktrees: readonly CleanedWork[];
  readonly dry_run: boolean;
  /** The process of a live run. It may take up any work at any moment, so nothing is removed beside it. */
  readonly runner: number | null;
}

const SPENT: readonly WorkState[] = ['finished', 'orphaned'];
const FORCIBLE: readonly WorkState[] = ['unfinished', 'held', 'proven'];

/** Removes the clean rooms, and the work that no issue needs. No change is lost: what has not landed is committed, and its branch kept. */
export async function cleanWorktrees(project: Project, input: CleanInput = {}): Promise<CleanReport> {
  const { force = false, dryRun = false } = input;
  const report = { worktrees: [], dry_run: dryRun, runner: null };
  if (!project.git) return report;
  // Holding the run's own lock keeps one from starting meanwhile.
  const lock = dryRun ? undefined : tryLock(runStore(project, BACKLOG_RUN).lock);
  try {
    const { own, elsewhere } = liveRunners(project);
    const runner = (lock ? undefined : own) ?? elsewhere;
    if (runner !== undefined) {
      const { worktrees } = await listWorktrees(project);
      return { ...report, runner, worktrees: worktrees.map((kept) => ({ ...kept, removed: 'nothing' })) };
    }
    if (!dryRun) {
      if (!lock) throw new TiebreakError('a run was ending just now', { remedy: 'Try again.' });
      await endLeftovers(project);
      await finishLandings(project);
      removeCleanRooms(project);
    }
    const worktrees: CleanedWork[] = [];
    for (const { work, kept } of await surveyWork(project, [])) {
      const removed = removable(kept, force);
      worktrees.push(dryRun || removed === 'nothing' ? { ...kept, removed } : await remove(project, work, kept));
    }
    return { ...report, worktrees };
  } finally {
    lock?.release();
  }
}

function removable({ state, path, unlanded }: KeptWork, force: boolean): CleanedWork['removed'] {
  if (!SPENT.includes(state) && !(force && FORCIBLE.includes(state))) return 'nothing';
  if (unlanded.length === 0) return 'all';
  return path === null ? 'nothing' : 'worktree';
}

async function remove(project: Project, found: Work, kept: KeptWork): Promise<CleanedWork> {
  try {
    const work = holdsWork(project, found) ? await commitRemaining(project, found) : found;
    const unlanded = await unlandedFiles(project, work);
    await closeWork(project, work, { keepBranch: unlanded.length > 0 });
    return { ...kept, unlanded, removed: unlanded.length > 0 ? 'worktree' : 'all' };
  } catch (error) {
    if (!(error instanceof TiebreakError)) throw error;
    return { ...kept, removed: 'nothing', error: error.message };
  }
}

async function commitRemaining(project: Project, found: Work): Promise<Work> {
  // Without its record, only the worktree knows which files were copied in, and those may hold secrets.
  const work = refreshSetUp(project, found, worktreeGit(project, found));
  await snapshotWork(project, work);
  return work;
}

/** The processes of the live runs in all checkouts of the repository, which share their worktrees and branches. */
function liveRunners(project: Project): { own?: number; elsewhere?: number } {
  const { commonDir, gitDir } = requireRepository(project);
  const linked = join(commonDir, 'worktrees');
  const runnerIn = (folder: string): number | undefined => {
    const state = { ...project.state, own: join(folder, basename(project.state.own)) };
    return runStore({ ...project, state }, BACKLOG_RUN).runner()?.pid;
  };
  const others = [commonDir, ...listNames(linked).map((name) => join(linked, name))].filter((one) => one !== gitDir);
  return { own: runnerIn(gitDir), elsewhere: others.map(runnerIn).find(Boolean) };
}
