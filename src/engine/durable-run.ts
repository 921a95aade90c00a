import { isDeepStrictEqual } from 'node:util';
import { TiebreakError } from '../base/errors.js';
import { fs } from '../platform/fs.js';
import { describeRemoteHolder, tryLock } from '../platform/lock.js';
import { isAlive, isOnThisMachine } from '../platform/process-identity.js';
import type { Project } from '../project/project.js';
import { appendToJournal, type Journal, type JournalRecord, openJournal, readJournal } from './journal.js';
import { type RunStore, runStore } from './run-store.js';

const STOP_POLL_MS = 100;

interface RunPlan {
  readonly name: string;
  readonly definition: string;
  /** What was asked for, as plain JSON. An unfinished run is resumed only by the same request. */
  readonly request: Record<string, unknown>;
  readonly queue?: string[];
  /** Decides in place of that rule, once the lock is held. The journal is then never read whole, so may be any length. */
  readonly resumes?: (store: RunStore) => boolean;
  /** The refusal when another process holds the lock. */
  readonly busy?: (pid: number | undefined) => Error;
}

export interface LiveRun {
  readonly number: number;
  readonly resumed: boolean;
  readonly journal: Journal;
  /** Aborts when another process asks the run to stop. */
  readonly stopped: AbortSignal;
}

const GRACE_MS = 15_000;
const POLL_MS = 50;

export interface StopReport {
  /** False when no run was live. */
  readonly stopped: boolean;
  readonly pid: number | null;
  /** True when the run did not answer and was killed. */
  readonly killed: boolean;
}

/** Holds the run's lock during `work`, and hands it a new journal or that of the unfinished run before. */
export async function withDurableRun<T>(
  project: Project,
  plan: RunPlan,
  work: (run: LiveRun) => Promise<T>,
): Promise<T> {
  const store = runStore(project, plan.name);
  project.state.prepare();
  const lock = tryLock(store.lock);
  if (!lock) {
    const remote = describeRemoteHolder(store.lock);
    if (remote) throw new TiebreakError(remote.message, remote);
    if (plan.busy) throw plan.busy(store.runner()?.pid);
    throw new TiebreakError(`a run is already going in this project (process ${store.runner()?.pid ?? 'unknown'})`, {
      remedy: 'Follow it with `tiebreak status`, or end it with `tiebreak stop`.',
    });
  }
  const stop = new AbortController();
  const poll = setInterval(() => {
    if (fs.existsSync(store.stopRequest)) stop.abort(new TiebreakError('a stop was requested'));
  }, STOP_POLL_MS);
  try {
    fs.rmSync(store.stopRequest, { force: true });
    return await work({ ...startOrResume(project, store, plan), stopped: stop.signal });
  } finally {
    clearInterval(poll);
    lock.release();
  }
}

function startOrResume(project: Project, store: RunStore, plan: RunPlan): Omit<LiveRun, 'stopped'> {
  const { definition, request, queue } = plan;
  const resumed = plan.resumes?.(store) ?? canResume(latestRecords(project, store), plan);
  const number = store.latest() + (resumed ? 0 : 1);
  const journal = (plan.resumes ? appendToJournal : openJournal)(store.journal(number), project.clock);
  journal.append(
    resumed ? { type: 'resume', queue } : { type: 'start', schema_version: 1, definition, request, queue },
  );
  store.dropOldJournals();
  return { number, resumed, journal };
}

function latestRecords(project: Project, store: RunStore): JournalRecord[] {
  try {
    return readJournal(store.journal(store.latest()));
  } catch (error) {
    if (!(error instanceof TiebreakError)) throw error;
    project.warn({ ...error.diagnostic, remedy: 'A new run starts instead.' });
    return [];
  }
}

function canResume(records: readonly JournalRecord[], { definition, request }: RunPlan): boolean {
  const [first] = records;
  const last = records.at(-1);
  if (first?.type !== 'start' || (last?.type === 'end' && last.status !== 'stopped')) return false;
  return first.definition === definition && isDeepStrictEqual(first.request, request);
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
