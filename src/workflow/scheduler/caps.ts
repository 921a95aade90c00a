// Caps on time and attempts. Those on tokens and cost are the meter's.
import { TiebreakError } from '../../base/errors.js';
import type { Journal } from '../../engine/index.js';
import type { Project } from '../../project/project.js';
import { sumSpending } from './history.js';

// One timer cannot run for more than 24 days, so a long cap is counted a day at a time.
const DAY_MS = 86_400_000;

/** Ends a run for good: resumed, it would have nothing left to spend. */
export class CapReachedError extends TiebreakError {}

export interface Countdown {
  start(): void;
  /** Gives the seconds since it was last started, or 0 if it stood still. */
  pause(): number;
}

/** Calls `onEnd` once it has run for `seconds` in all. It counts real time, as the processes that it bounds do. */
export function countdown(seconds: number, onEnd: () => void): Countdown {
  let leftMs = seconds * 1000;
  let since: number | undefined;
  let timer: NodeJS.Timeout | undefined;
  const endIn = (ms: number): void => {
    timer = ms > DAY_MS ? setTimeout(endIn, DAY_MS, ms - DAY_MS) : setTimeout(onEnd, Math.max(0, ms));
  };
  return {
    start() {
      if (since !== undefined) return;
      since = performance.now();
      endIn(leftMs);
    },
    pause() {
      if (since === undefined) return 0;
      clearTimeout(timer);
      const usedMs = Math.round(performance.now() - since);
      leftMs -= usedMs;
      since = undefined;
      return usedMs / 1000;
    },
  };
}

export interface Attempts {
  /** Counts a start of the agent, unless none is left. */
  take(id: string): boolean;
  /** The service turned the agent away, so that start does not count. */
  giveBack(id: string): void;
  /** Set once an issue has been refused an attempt. */
  refusal(): CapReachedError | undefined;
}

export function countAttempts({ config }: Project, journal: Journal): Attempts {
  const most = config.workflow.max_attempts_per_run;
  let used = sumSpending(journal.past).attempts;
  let refusal: CapReachedError | undefined;
  const count = (key: string, attempts: number): void => {
    used += attempts;
    journal.append({ type: 'spend', key, step: 'implement', amounts: { attempts } });
  };
  return {
    take(id) {
      if (used >= most) {
        refusal ??= new CapReachedError(`the run has used up workflow.max_attempts_per_run (${most})`);
        return false;
      }
      count(id, 1);
      return true;
    },
    giveBack: (id) => count(id, -1),
    refusal: () => refusal,
  };
}
