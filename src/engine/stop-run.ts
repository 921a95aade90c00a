import { TiebreakError } from '../base/errors.js';
import { fs } from '../platform/fs.js';
import { isAlive, isOnThisMachine } from '../platform/process-identity.js';
import type { Project } from '../project/project.js';
import { runStore } from './run-store.js';

const GRACE_MS = 15_000;
const POLL_MS = 50;

export interface StopReport {
  /** False when no run was live. */
  readonly stopped: boolean;
  readonly pid: number | null;
  /** True when the run did not answer and was killed. */
  readonly killed: boolean;
}

/** Asks the live run to stop and waits until it has. Only the runner is ever signalled, never its process group. */
export async function stopRun(project: Project, name: string): Promise<StopReport> {
  const store = runStore(project, name);
  const runner = store.runner();
  if (!runner) return { stopped: false, pid: null, killed: false };
  for (let waited = 0; waited < GRACE_MS; waited += POLL_MS) {
    if (store.runner()?.pid !== runner.pid) return { stopped: true, pid: runner.pid, killed: false };
    // Written each time, as a run that is just starting clears older requests.
    fs.writeFileSync(store.stopRequest, '');
    await project.clock.sleep(POLL_MS);
  }
  if (!isOnThisMachine(runner)) {
    throw new TiebreakError(`the run belongs to process ${runner.pid} on ${runner.machine}, which does not answer`, {
      path: store.lock,
      remedy: 'End it there, or delete this folder if it is gone.',
    });
  }
  if (isAlive(runner)) process.kill(runner.pid, 'SIGKILL');
  // What it started counts as left behind only once it is gone.
  for (let waited = 0; waited < GRACE_MS && isAlive(runner); waited += POLL_MS) await project.clock.sleep(POLL_MS);
  return { stopped: true, pid: runner.pid, killed: true };
}
