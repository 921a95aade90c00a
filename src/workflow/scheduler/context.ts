import type { Journal } from '../../engine/index.js';
import type { AgentHost, Meter } from '../../hosts/index.js';
import type { Backlog } from '../../issues/index.js';
import type { StepContext } from '../steps/context.js';
import type { Decider } from '../steps/decide/verdict.js';
import type { Attempts } from './caps.js';
import type { Progress } from './progress.js';
import type { Setbacks } from './setbacks.js';

/** What an issue's steps get from the run. All but `signal` and `backlog` is shared with the other issues. */
export interface RunContext extends StepContext {
  /** Aborts when the run stops, or the time is up. */
  readonly signal: AbortSignal;
  /** `done` only with an agent, and never in a dry run. */
  readonly until: 'ready' | 'done';
  readonly agent: AgentHost | undefined;
  readonly meter: Meter;
  readonly land: 'merge' | 'branch' | 'pr';
  readonly decider: Decider;
  /** As it stood when the issue started. */
  readonly backlog: Backlog;
  readonly journal: Journal;
  readonly setbacks: Setbacks;
  /** Call before each start of the agent. When the run has no attempt left, it aborts `signal` and throws. */
  readonly onAttempt: (id: string) => void;
  readonly onProgress: (progress: Progress) => void;
}

/** What all issues of a run share. Its `signal` is the run's own. */
export interface SharedContext extends Omit<RunContext, 'backlog' | 'onAttempt'> {
  readonly attempts: Attempts;
}
