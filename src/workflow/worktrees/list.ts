import { join } from 'node:path';
import { TiebreakError } from '../../base/errors.js';
import { type Backlog, idKey, isResolved, loadBacklog } from '../../issues/index.js';
import { isFolder } from '../../platform/files.js';
import { fs } from '../../platform/fs.js';
import type { Project } from '../../project/project.js';
import type { Work } from '../../workspace/index.js';
import {
  displayPath,
  findWork,
  handedOver,
  isHeld,
  isProven,
  QUESTION_FILE,
  readSetUpCost,
  type SetUpCost,
  unlandedFiles,
} from '../../workspace/index.js';
import { runStatus } from '../run/status.js';

export type WorkState =
  'running' | 'waiting' | 'handed_over' | 'held' | 'proven' | 'unfinished' | 'finished' | 'orphaned';

export interface KeptWork {
  readonly id: string;
  readonly state: WorkState;
  readonly branch: string;
  /** Absolute, or from the project's root if it is inside the checkout; null where only the branch is left. */
  readonly path: string | null;
  /** The files whose changes have not landed. Those of a running issue are not looked at. */
  readonly unlanded: readonly string[];
}

export interface WorktreeList {
  readonly worktrees: readonly KeptWork[];
  /** What the last new worktree cost, if it had packages to install. */
  readonly set_up?: SetUpCost;
}

/** Every worktree and branch that runs have left. */
export async function listWorktrees(project: Project): Promise<WorktreeList> {
  const worktrees = (await surveyWork(project, runningIds(project))).map(({ kept }) => kept);
  return { worktrees, set_up: readSetUpCost(project) };
}

export async function surveyWork(
  project: Project,
  running: readonly string[],
): Promise<{ work: Work; kept: KeptWork }[]> {
  if (!project.git) return [];
  const backlog = await loadBacklog(project);
  const surveyed = [];
  for (const work of await findWork(project)) {
    const { id, branch } = work;
    const state = running.includes(id) ? 'running' : await readWorkState(project, backlog, work);
    const path = isFolder(work.path) ? displayPath(project, work.path) : null;
    const unlanded = state === 'running' ? [] : await unlandedFiles(project, work);
    surveyed.push({ work, kept: { id, state, branch, path, unlanded } });
  }
  return surveyed;
}

function runningIds(project: Project): string[] {
  const { state, issues } = runStatus(project);
  return state === 'running' ? issues.filter(({ result }) => result === null).map(({ id }) => id) : [];
}

async function readWorkState(project: Project, backlog: Backlog, work: Work): Promise<WorkState> {
  const isThis = ({ id }: { id?: string }): boolean => id !== undefined && idKey(id) === idKey(work.id);
  const issue = backlog.issues.find(isThis);
  if (issue && isResolved(issue)) return 'finished';
  // A question that was asked just before a crash is still only in the worktree.
  if (work.asked || issue?.decisionNeeded || fs.existsSync(join(work.root, QUESTION_FILE))) return 'waiting';
  if (!issue && !backlog.faults.some(isThis)) return 'orphaned';
  try {
    if ((await handedOver(project, work.id)) !== undefined) return 'handed_over';
  } catch (error) {
    if (!(error instanceof TiebreakError)) throw error;
    project.warn(error.diagnostic);
    return 'unfinished';
  }
  if (work.attempt && isHeld(work.attempt)) return 'held';
  return isProven(project, work.id) ? 'proven' : 'unfinished';
}
