// Where a verdict leads, and the limits that overrule it. Pure: the time and the scope are handed in.

import { TiebreakError } from '../../base/errors.js';
import { ownValue } from '../../base/records.js';
import type { Loop, LoopState } from '../loop.js';
import { interpolate } from '../template/interpolate.js';
import type { Scope } from '../template/scope.js';
import { type Ending, edgeName, type Move, type Notes, type Progress } from './progress.js';
import type { Termination } from './run-types.js';

export interface RouteInput {
  readonly loop: Loop;
  readonly state: LoopState;
  /** Before this visit is counted. */
  readonly progress: Progress;
  readonly scope: Scope;
  readonly elapsedMs: number;
}

export interface Verdict {
  readonly verdict: string;
  /** Tried in turn when `verdict` has no route of its own. */
  readonly otherwise?: readonly string[];
  readonly exitCode: number;
  /** Sends a state with `next` to `on_error`. */
  readonly failed: boolean;
  /** Shown when there is no route. */
  readonly cause?: string;
}

export function route(at: RouteInput, verdict: Verdict, failure: Notes['failure']): Move {
  const { loop, state, progress } = at;
  if (progress.closing) return halt(at, outOfSteps(progress));
  const circuit = loop.circuit?.repeated_failure;
  if (circuit && failure && failure.count >= circuit.window) {
    if (circuit.on_repeated_failure !== 'abort') return moveTo(at, circuit.on_repeated_failure);
    return halt(
      at,
      exhausted('stall_detected', `${progress.state} failed the same way ${failure.count} times in a row`),
    );
  }
  const target = resolve(at, targetFor(state, verdict));
  if (target !== progress.state) return moveTo(at, target);

  const { max_retries, retryable_exit_codes, on_retry_exhausted } = state;
  const hopeless = verdict.exitCode !== 0 && retryable_exit_codes?.includes(verdict.exitCode) === false;
  if (!hopeless && progress.retries < (max_retries ?? Number.POSITIVE_INFINITY)) return moveTo(at, target);
  if (on_retry_exhausted !== undefined) return moveTo(at, on_retry_exhausted);
  const why = hopeless ? `exit code ${verdict.exitCode} is not retryable` : `max_retries (${max_retries}) is used up`;
  return halt(at, exhausted('max_retries', `${why} in ${target}`));
}

/** How often in a row the state has now failed like this, where the loop has a circuit to count it. */
export function failureStreak(
  { loop, progress }: RouteInput,
  { verdict, exitCode, failed }: Verdict,
): Notes['failure'] {
  const circuit = loop.circuit?.repeated_failure;
  if (!circuit || !(failed || verdict === 'no' || verdict === 'error')) return undefined;
  const how = `${verdict} ${exitCode}`;
  const last = ownValue(progress.notes, progress.state)?.failure;
  return { how, count: last?.how === how && last.count < circuit.window ? last.count + 1 : 1 };
}

/** Goes to a state, unless it is terminal or a limit is used up. */
export function moveTo(at: RouteInput, target: string): Move {
  const { loop, progress, elapsedMs } = at;
  if (progress.closing) return halt(at, outOfSteps(progress));
  if (progress.timeout_ms !== undefined && elapsedMs >= progress.timeout_ms) {
    const reason = `the timeout of ${progress.timeout_ms / 1000} s has passed`;
    return halt(at, { status: 'timed_out', terminated_by: 'timeout', reason });
  }
  const reached = resolve(at, target);
  const { terminal, on_maintain } = stateNamed(loop, reached);
  const newPass = terminal && loop.maintain;
  if (newPass && progress.passes + 1 >= (progress.max_iterations ?? Number.POSITIVE_INFINITY)) {
    return {
      to: reached,
      ending: exhausted('max_iterations', `max_iterations (${progress.max_iterations}) is used up`),
    };
  }
  const to = newPass ? resolve(at, on_maintain ?? loop.initial) : reached;
  if (stateNamed(loop, to).terminal) return { to, ending: endingAt(stateNamed(loop, to)) };

  if (progress.iteration + 1 >= progress.max_steps) {
    if (loop.on_max_steps === undefined) return halt(at, outOfSteps(progress));
    const last = resolve(at, loop.on_max_steps);
    return stateNamed(loop, last).terminal ? { to: last, ending: outOfSteps(progress) } : { to: last, closing: true };
  }
  if (newPass) return { to, newPass };
  if ((progress.edges[edgeName(progress.state, to)] ?? 0) < loop.max_edge_revisits) return { to };
  const reason = `max_edge_revisits (${loop.max_edge_revisits}) is used up from ${progress.state} to ${to}`;
  return halt(at, exhausted('cycle_detected', reason));
}

export function halt({ progress }: Pick<RouteInput, 'progress'>, ending: Ending): Move {
  return { to: progress.state, ending };
}

export function endingAt({ failure }: LoopState): Ending {
  return { status: failure ? 'failed' : 'succeeded', terminated_by: 'terminal', reason: '' };
}

export function exhausted(terminated_by: Termination, reason: string): Ending {
  return { status: 'exhausted', terminated_by, reason };
}

export function stateNamed(loop: Loop, name: string): LoopState {
  const state = ownValue(loop.states, name);
  if (state) return state;
  throw new TiebreakError(`it routes to ${JSON.stringify(name)}, which is no state of ${loop.name}`);
}

function outOfSteps({ max_steps }: Progress): Ending {
  return exhausted('max_steps', `max_steps (${max_steps}) is used up`);
}

function targetFor({ next, on, route: table }: LoopState, { verdict, otherwise = [], failed, cause }: Verdict): string {
  if (next !== undefined) return (failed ? on.error : undefined) ?? next;
  const verdicts = [verdict, ...otherwise];
  const isBad = verdicts.includes('no') || verdicts.includes('error');
  const targets = table
    ? [...verdicts, '_', ...(isBad ? ['_error'] : [])].map((key) => ownValue(table, key))
    : [...verdicts, ...(isBad ? ['error'] : [])].map((key) => ownValue(on, key));
  const target = targets.find((one) => one !== undefined);
  if (target !== undefined) return target;
  throw new TiebreakError(`the verdict ${JSON.stringify(verdict)} has no route${cause ? ` (${cause})` : ''}`, {
    remedy: table ? 'Add it, or _, to route.' : `Add on_${verdict}.`,
  });
}

function resolve({ progress, scope }: RouteInput, target: string): string {
  if (target === '$current') return progress.state;
  return target.includes('${') ? interpolate(target, scope) : target;
}
