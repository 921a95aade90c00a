import type { Clock } from '../../base/clock.js';
import { TiebreakError } from '../../base/errors.js';
import type { JournalRecord } from '../../engine/index.js';
import { runStore } from '../../engine/index.js';
import { type Chart, type LiveLoop, liveLoops, machineChart } from '../../loops/index.js';
import type { Project } from '../../project/project.js';
import {
  BACKLOG_RUN,
  issueMachine,
  type RunState,
  readHistory,
  readRun,
  type Spent,
  secondsLive,
  sumSpending,
} from '../../workflow/index.js';

export type JournalledRun = RunState & { readonly records: readonly JournalRecord[] };

export interface RunRow extends Pick<RunState, 'run' | 'state' | 'started_at' | 'updated_at' | 'request'> {
  readonly seconds: number;
  readonly spent: Spent;
  /** How many of its issues are in each state. */
  readonly counts: Readonly<Record<string, number>>;
}

export interface RunList {
  /** Those whose journals are kept, newest first. */
  readonly runs: RunRow[];
  /** Over all of them. */
  readonly spent: Spent;
  readonly loops: LiveLoop[];
}

/** What each run did and cost. */
export function listRuns(project: Project): RunList {
  const runs = [...keptRuns(project)];
  return {
    runs: runs.map((run) => toRunRow(run, project.clock)),
    spent: sumSpending(runs.flatMap(({ records }) => records)),
    loops: liveLoops(project),
  };
}

export function issueChart(): Chart {
  return machineChart(issueMachine);
}

/** Newest first, each read only when asked for. A damaged journal is named and passed over. */
export function* keptRuns(project: Project, name = BACKLOG_RUN): Generator<JournalledRun> {
  const store = runStore(project, name);
  for (const number of store.runs().reverse()) {
    try {
      const run = readRun(store, number);
      if (run.run !== null) yield run;
    } catch (error) {
      if (!(error instanceof TiebreakError)) throw error;
      project.warn(error.diagnostic);
    }
  }
}

export function toRunRow(
  { run, state, started_at, updated_at, request, records }: JournalledRun,
  clock: Clock,
): RunRow {
  const counts: Record<string, number> = {};
  for (const issue of readHistory(records).values()) counts[issue.state] = (counts[issue.state] ?? 0) + 1;
  // The step under way is not in the journal yet.
  const underWay = state === 'running' && updated_at ? clock.now().getTime() - Date.parse(updated_at) : 0;
  const seconds = secondsLive(records) + Math.max(0, underWay) / 1000;
  return { run, state, started_at, updated_at, request, seconds, spent: sumSpending(records), counts };
}
