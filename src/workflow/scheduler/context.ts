import type { Journal } from '../../engine/index.js';
import type { Meter } from '../../hosts/index.js';
import type { LandMode } from '../../workspace/index.js';
import type { StepContext } from '../steps/context.js';
import type { Decider } from '../steps/decide/standing.js';
import type { Attempts } from './caps.js';
import type { FailurePolicy } from './failures.js';
import type { Progress } from './outcome.js';

/** What all issues of a run share. */
export interface RunContext extends StepContext {
  /** Aborts when the run stops. */
  readonly signal: AbortSignal;
  /** `done` only with an agent, and never in a dry run. */
  readonly until: 'ready' | 'done';
  readonly meter: Meter;
  readonly land: LandMode;
  readonly decider: Decider;
  readonly journal: Journal;
  readonly failures: FailurePolicy;
  readonly attempts: Attempts;
  readonly onProgress: (progress: Progress) => void;
}
