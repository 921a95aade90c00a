import { errorMessage, TiebreakError } from '../../base/errors.js';
import { type HostFailure, isFatal } from '../../hosts/index.js';
import type { Project } from '../../project/project.js';
import type { IssueEvent } from '../machine-types.js';
import { HostFailedError } from '../steps/context.js';
import { CapReachedError } from './caps.js';

const FIRST_WAIT_MS = 5_000;
const LONGEST_WAIT_MS = 15 * 60_000;

type FailureEvent = Extract<IssueEvent, { type: 'FAILED' | 'RATE_LIMITED' }>;

export interface FailurePolicy {
  /**
   * What a step's error means for its issue. One that would hit every issue halts the run and is thrown: the issue is
   * not at fault, and a resume repeats its step.
   */
  toEvent(error: unknown): FailureEvent;
  /** A step got through, so the next rate limit starts again at the shortest wait. */
  resetBackOff(): void;
}

export function failurePolicy({ clock, config }: Project, halt: (reason: Error) => void): FailurePolicy {
  let waitedMs = 0;
  let wakeAt = 0;
  const giveUp = (error: TiebreakError): never => {
    halt(error);
    throw error;
  };
  const waitOut = ({ message, retryAfterMs = 0 }: HostFailure): FailureEvent => {
    const now = clock.now().getTime();
    // Workers that meet one limit share one wait, so that more of them neither lengthen it nor use the cap up sooner.
    const backOffMs = now < wakeAt ? 0 : Math.min(FIRST_WAIT_MS + waitedMs, LONGEST_WAIT_MS);
    const next = Math.max(wakeAt, now + Math.max(retryAfterMs, backOffMs));
    waitedMs += next - Math.max(wakeAt, now);
    wakeAt = next;
    if (waitedMs > config.workflow.max_rate_limit_wait_seconds * 1000) {
      return giveUp(new TiebreakError(`${message} Waiting longer would pass workflow.max_rate_limit_wait_seconds.`));
    }
    return { type: 'RATE_LIMITED', wakeAt: new Date(wakeAt).toISOString() };
  };
  return {
    toEvent(error) {
      if (!(error instanceof HostFailedError)) return { type: 'FAILED', reason: errorMessage(error) };
      if (error.failure.kind === 'rate_limit') return waitOut(error.failure);
      if (error.failure.kind === 'budget') return giveUp(new CapReachedError(error.message));
      return isFatal(error.failure) ? giveUp(error) : { type: 'FAILED', reason: error.message };
    },
    resetBackOff() {
      waitedMs = 0;
    },
  };
}
