// One visit to a state: act, capture, evaluate, route.
import { TiebreakError } from '../../base/errors.js';
import { type HostFailure, isFatal } from '../../hosts/index.js';
import type { Loop } from '../loop.js';
import { askPerson, runPrompt, runShell, runStep } from './act.js';
import { judge } from './judge.js';
import { type Finished, type Move, type Progress, remember, type Start, type Work } from './progress.js';
import { waitOutRateLimit } from './rate-limit.js';
import { exhausted, failureStreak, halt, type Junction, moveTo, route, stateNamed } from './route.js';
import type { Capture } from './run-types.js';
import { scopeOf } from './scope-of.js';
import { Interruption, type Outcome, type Session, type Turn } from './session.js';
import { type OutputSignal, signalIn } from './signals.js';
import { runSubLoop } from './sub-loop.js';

const DEFAULT_TIMEOUT_SECONDS = 3600;

interface Arrival {
  readonly session: Session;
  readonly loop: Loop;
  readonly depth: number;
  readonly progress: Progress;
  elapsed(): number;
  runChild(loop: Loop, start: Start, wantsOutput: boolean): Promise<Finished>;
}

/** A fault of the loop's own, such as a reference with no value, ends it with an error. */
export async function visitState(arrival: Arrival): Promise<{ work: Work; move: Move }> {
  const { session, loop, depth, progress, elapsed } = arrival;
  const { project } = session;
  const state = stateNamed(loop, progress.state);
  const timeoutMs = (state.timeout ?? loop.default_timeout ?? DEFAULT_TIMEOUT_SECONDS) * 1000;
  let work: Work = {};
  const junction = (): Junction => {
    const scope = scopeOf(project, loop, state, remember(progress, work), elapsed());
    return { loop, state, progress, scope, elapsedMs: elapsed() };
  };
  try {
    const turn = { session, loop, depth, state, progress, timeoutMs, scope: junction().scope };
    const began = elapsed();
    const outcome = await act(turn, arrival);
    if (outcome) {
      const { action, is_prompt, data, returned, counter, needsPerson } = outcome;
      const ran = captureOf(outcome, elapsed() - began);
      work = { action, is_prompt, ran, capture: state.capture, data, returned, counter, needsPerson };
      const move = afterFailure(session, junction, outcome.failure) ?? afterSignal(junction, signalOf(turn, outcome));
      if (move) return { work, move };
    }

    const judged = await judge({ ...turn, scope: junction().scope }, outcome);
    const move = afterFailure(session, junction, judged.failure);
    if (move) return { work, move };
    const { evaluated, memory } = judged;
    work = { ...work, evaluated, ran: work.ran && evaluated ? { ...work.ran, verdict: evaluated.verdict } : work.ran };
    const at = junction();
    const failure = failureStreak(at, judged);
    if (memory !== undefined || loop.circuit) work = { ...work, notes: { memory, failure } };
    return { work, move: route(at, judged, failure) };
  } catch (error) {
    if (session.signal.aborted || !(error instanceof TiebreakError)) throw error;
    const reason = `state ${progress.state} of ${loop.name}: ${error.message}`;
    return { work, move: halt(arrival, { status: 'error', terminated_by: 'error', reason }) };
  }
}

function act(turn: Turn, { runChild }: Arrival): Promise<Outcome> | Outcome | undefined {
  const { action, action_type, step, ask, loop, capture, evaluate } = turn.state;
  if (action !== undefined) return action_type === 'shell' ? runShell(turn, action) : runPrompt(turn, action);
  if (step !== undefined) return runStep(turn, step);
  if (ask) return askPerson(turn, ask);
  if (loop === undefined) return undefined;
  return runSubLoop(turn, loop, (child, start) => runChild(child, start, capture !== undefined || Boolean(evaluate)));
}

function captureOf({ output, stderr = '', exitCode, timedOut, failure }: Outcome, duration_ms: number): Capture {
  let end = output.length;
  while (end > 0 && (output[end - 1] === '\n' || output[end - 1] === '\r')) end--;
  return {
    output: output.slice(0, end),
    stderr,
    exit_code: exitCode,
    duration_ms,
    failure_type: timedOut ? 'timeout' : (failure?.kind ?? null),
    timeout_kind: timedOut ? 'wall' : null,
  };
}

/** Only what the host reports is a rate limit: output that mentions one is not. */
function afterFailure({ project }: Session, at: () => Junction, failure: HostFailure | undefined): Move | undefined {
  if (!failure) return undefined;
  if (failure.kind === 'rate_limit') return waitOutRateLimit(at(), failure, project.clock.now());
  if (failure.kind === 'budget') throw new Interruption(exhausted('budget', failure.message), false);
  if (!isFatal(failure)) return undefined;
  throw new Interruption({ status: 'error', terminated_by: 'error', reason: failure.message }, true);
}

function signalOf({ state, scope }: Turn, { output, is_prompt = false }: Outcome): OutputSignal | undefined {
  if (state.action === undefined || (state.action_type !== 'shell' && !is_prompt)) return undefined;
  return signalIn(output, state.action, is_prompt, scope);
}

function afterSignal(junction: () => Junction, signal: OutputSignal | undefined): Move | undefined {
  if (!signal) return undefined;
  const at = junction();
  const reason = `${signal.marker} ${signal.text}`.trim();
  if (signal.marker === 'FATAL_ERROR:') return halt(at, { status: 'error', terminated_by: 'error', reason });
  if (signal.marker === 'LOOP_STOP:') {
    throw new Interruption({ status: 'stopped', terminated_by: 'stop_signal', reason }, true);
  }
  // Every prompt starts a new session, so repeating the state is all that `spawn` needs.
  if (at.loop.on_handoff === 'spawn') return moveTo(at, '$current');
  throw new Interruption({ status: 'handoff', terminated_by: 'handoff', reason }, at.loop.on_handoff === 'pause');
}
