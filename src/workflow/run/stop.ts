import { type StopReport, stopRun } from '../../engine/index.js';
import { endLeftovers } from '../../hosts/index.js';
import type { Project } from '../../project/project.js';
import { BACKLOG_RUN } from '../scheduler/run-state.js';

/**
 * Ends the live run, if there is one, so that it can be resumed. `leftovers` counts the process trees that a killed
 * runner had left at work, which end too.
 */
export async function stop(project: Project): Promise<StopReport & { readonly leftovers?: number }> {
  const report = await stopRun(project, BACKLOG_RUN);
  const leftovers = await endLeftovers(project);
  return leftovers === 0 ? report : { ...report, leftovers };
}
