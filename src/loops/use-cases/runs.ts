import { TiebreakError } from '../../base/errors.js';
import { type StopReport, stopRun } from '../../engine/index.js';
import { endLeftovers } from '../../hosts/index.js';
import type { Project } from '../../project/project.js';
import { STEP_CATALOGUE } from '../actions/catalogue.js';
import { findLoop, loadLoop } from '../definition/load-loop.js';
import { latestLoopRuns, listLoopRuns, loopRunName, readLoopRun } from '../run/run-state.js';
import type { LoopRunState } from '../run/run-types.js';

/** Runs are kept under a loop's `name`, and a user may give its file instead. The file may be broken or gone by now. */
export function latestRunOf(project: Project, typed: string): LoopRunState | undefined {
  const named = readLoopRun(project, typed);
  const file = named ? undefined : findLoop(project, typed);
  if (!file) return named;
  const { loop } = loadLoop(project, typed, { steps: STEP_CATALOGUE });
  return loop ? readLoopRun(project, loop.name) : latestLoopRuns(project).find(({ path }) => path === file.path);
}

export function requireLatestRun(project: Project, typed: string): LoopRunState {
  const run = latestRunOf(project, typed);
  if (run) return run;
  throw new TiebreakError(`no loop named ${JSON.stringify(typed)} has run here`, {
    remedy: '`tiebreak loop status` lists those that have.',
  });
}

/** Newest first. */
export function runsOf(project: Project, typed: string): LoopRunState[] {
  const latest = latestRunOf(project, typed);
  return latest ? listLoopRuns(project, latest.loop) : [];
}

/** Takes a run's instance id, its number, or `latest`. */
export function requireRun(project: Project, typed: string, id: string): LoopRunState {
  const run = runsOf(project, typed).find(
    ({ instance, run: number }) => id === 'latest' || id === instance || id === String(number),
  );
  if (run) return run;
  throw new TiebreakError(`${typed} has no run ${JSON.stringify(id)}`, {
    remedy: '`tiebreak loop history LOOP` lists its runs.',
  });
}

export function isUnfinished({ status, resumable }: LoopRunState): boolean {
  return status === 'running' || resumable;
}

/** Ends a loop's live run so that it can be resumed, and whatever a killed runner left at work. */
export async function stopLoop(
  project: Project,
  typed: string,
): Promise<StopReport & { readonly loop: string; readonly leftovers: number }> {
  const loop = latestRunOf(project, typed)?.loop ?? typed;
  const report = await stopRun(project, loopRunName(loop));
  return { loop, ...report, leftovers: await endLeftovers(project) };
}
