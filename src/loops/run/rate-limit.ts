import type { HostFailure } from '../../hosts/index.js';
import type { Move } from './progress.js';
import { exhausted, halt, type Junction, moveTo } from './route.js';

const LADDER_SECONDS = [300, 900, 1800, 3600];

/** Waits and repeats the state: first doubling pauses, then the ladder, until the longest total wait is used up. */
export function waitOutRateLimit(at: Junction, failure: HostFailure, now: Date): Move {
  const { state, progress, elapsedMs } = at;
  const { waits, waited_ms } = progress.rateLimit ?? { waits: 0, waited_ms: 0 };
  const shortWaits = state.max_rate_limit_retries ?? 3;
  const ladder = state.rate_limit_long_wait_ladder ?? LADDER_SECONDS;
  const seconds =
    waits < shortWaits
      ? (state.rate_limit_backoff_base_seconds ?? 30) * 2 ** waits
      : ladder[Math.min(waits - shortWaits, ladder.length - 1)];
  // At least a second on the ladder, so that one of zeros also uses up the total.
  const pause = Math.max((seconds ?? 0) * 1000, failure.retryAfterMs ?? 0, waits < shortWaits ? 0 : 1000);
  if (seconds === undefined || waited_ms + pause > (state.rate_limit_max_wait_seconds ?? 21_600) * 1000) {
    const target = state.on_rate_limit_exhausted ?? state.on.error ?? state.route?._error;
    return target === undefined ? halt(at, exhausted('rate_limit', failure.message)) : moveTo(at, target);
  }
  if (progress.timeout_ms !== undefined && elapsedMs + pause >= progress.timeout_ms) {
    const reason = `a rate limit would outlast the timeout of ${progress.timeout_ms / 1000} s`;
    return halt(at, { status: 'timed_out', terminated_by: 'timeout', reason });
  }
  const wakeAt = new Date(now.getTime() + pause).toISOString();
  return { to: progress.state, rateLimit: { waits: waits + 1, waited_ms: waited_ms + pause }, wakeAt };
}
