import type { Project } from '../../project/project.js';
import { latestLoopRuns, listAsks } from '../run/run-state.js';
import type { LoopRunState } from '../run/run-types.js';

export type LiveLoop = Pick<LoopRunState, 'loop' | 'status' | 'current_state' | 'pid'>;

/** The loops that are running, or that wait at a question. No finished run's journal is read through. */
export function liveLoops(project: Project): LiveLoop[] {
  const running = latestLoopRuns(project, { live: true })
    .filter(({ status }) => status === 'running')
    .map(({ loop, status, current_state, pid }) => ({ loop, status, current_state, pid }));
  const waiting = listAsks(project).map(
    ({ loop, state }): LiveLoop => ({ loop, status: 'waiting', current_state: state, pid: null }),
  );
  return [...running, ...waiting];
}
