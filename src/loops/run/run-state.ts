// What the journals say of loop runs. It loads neither the machine nor a host.
import type { RunStore } from '../../engine/index.js';
import type { Project } from '../../project/project.js';
import { replayJournal, timeSpent } from './replay.js';
import type { LoopRunState } from './run-types.js';
import { loopStore, loopStores, orWarn } from './stores.js';

export { answerAsk, listAsks } from './asks.js';
export { loopEvents } from './events.js';
export { loopRunName } from './stores.js';

/** The latest run of a loop, or the one with this number. */
export function readLoopRun(project: Project, loop: string, run?: number): LoopRunState | undefined {
  const store = loopStore(project, loop);
  return readState(store, run ?? store.latest());
}

/** Newest first. One that cannot be read is warned of. */
export function listLoopRuns(project: Project, loop: string): LoopRunState[] {
  const store = loopStore(project, loop);
  const runs = store.runs().reverse();
  return runs.flatMap((run) => orWarn(project, () => readState(store, run)) ?? []);
}

/** The latest run of every loop that has run here; with `live`, only of those that are running. */
export function latestLoopRuns(project: Project, { live = false } = {}): LoopRunState[] {
  const stores = loopStores(project).filter((store) => !live || store.runner());
  return stores.flatMap((store) => orWarn(project, () => readState(store, store.latest())) ?? []);
}

function readState(store: RunStore, run: number): LoopRunState | undefined {
  const journal = store.journal(run);
  // Asked before reading, so that a run that ends meanwhile is not taken for a killed one.
  const before = store.runner();
  const { heading, frames, end, over, ask, started_at, updated_at } = replayJournal(journal);
  if (!heading) return undefined;
  const isLatest = run === store.latest();
  const runner = isLatest && !end ? (store.runner() ?? before) : undefined;
  const progress = frames[0]?.progress;
  const { prev, result } = progress ?? {};
  return {
    loop: heading.loop,
    path: heading.path,
    instance: heading.instance,
    run,
    status: end?.status ?? (runner ? 'running' : 'interrupted'),
    terminated_by: end?.terminated_by ?? null,
    reason: end?.reason ?? '',
    resumable: isLatest && !over && !runner && progress !== undefined,
    pid: runner?.pid ?? null,
    current_state: progress?.state ?? '',
    iteration: progress?.iteration ?? 0,
    context: progress?.context ?? {},
    captured: progress?.captured ?? {},
    prev_result: prev ? { output: prev.output, exit_code: prev.exit_code, state: prev.state } : null,
    last_result: result ?? null,
    started_at,
    updated_at,
    accumulated_ms: end?.duration_ms ?? timeSpent(frames),
    options: heading.options,
    journal,
    ask: isLatest && !over ? ask : undefined,
  };
}
