import { runStore } from '../../engine/index.js';
import type { Project } from '../../project/project.js';
import { readHistory } from '../scheduler/history.js';
import { BACKLOG_RUN, type RunState, readRun } from '../scheduler/run-state.js';

export interface IssueStatus {
  readonly id: string;
  /** `queued`, the step that it is in, or its result. */
  readonly state: string;
  readonly result: string | null;
  readonly reason: string | null;
}

export interface RunStatus extends RunState {
  readonly issues: readonly IssueStatus[];
}

/** The live run, or else the last one, as its journal tells it. */
export function runStatus(project: Project): RunStatus {
  const { records, ...run } = readRun(runStore(project, BACKLOG_RUN));
  const issues = [...readHistory(records).values()].map(({ id, state, outcome, wakeAt }) => ({
    id,
    state,
    result: outcome?.result ?? null,
    reason: outcome?.reason ?? (wakeAt ? `Rate limited; it goes on at ${wakeAt}.` : null),
  }));
  return { ...run, issues };
}
