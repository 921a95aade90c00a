import { streamJournal } from '../../engine/index.js';
import type { Ending, Visit } from './progress.js';
import { emptyReplay, replayRecord, toVisit } from './replay.js';
import type { LoopEvent, LoopEventBody, LoopRunState } from './run-types.js';

const PREVIEW_CHARACTERS = 400;

/** A run's events, read from its journal as they are asked for. `withOutput` adds the lines that the journal kept. */
export function* loopEvents({ journal, loop, instance }: LoopRunState, withOutput = false): Generator<LoopEvent> {
  const fold = emptyReplay();
  const entered: boolean[] = [];
  function* enter(depth: number, ts: string): Generator<LoopEvent> {
    const progress = fold.frames[depth]?.progress;
    if (!progress || entered[depth]) return;
    entered[depth] = true;
    yield { event: 'state_enter', ts, depth, state: progress.state, iteration: progress.iteration + 1 };
  }
  for (const record of streamJournal(journal)) {
    const { at: ts } = record;
    if (record.type === 'start' || record.type === 'resume') {
      entered.length = 0;
      yield { event: record.type === 'start' ? 'loop_start' : 'loop_resume', ts, depth: 0, loop, instance };
    } else if (record.type === 'begin') {
      yield* enter(Number.parseInt(record.key, 10) - 1, ts);
    } else if (record.type === 'step') {
      const depth = Number.parseInt(record.key, 10);
      const visit = toVisit(record);
      const { action, is_prompt = false } = visit;
      const state = fold.frames[depth]?.progress.state ?? '';
      yield* enter(depth, fold.updated_at);
      if (action !== undefined) yield { event: 'action_start', ts: fold.updated_at, depth, state, action, is_prompt };
      const printed = withOutput && action !== undefined ? visit.ran?.output : undefined;
      for (const line of printed ? printed.split(/\r?\n/) : [])
        yield { event: 'action_output', ts, depth, state, line };
      for (const event of eventsAfter(state, visit)) yield { ...event, ts, depth };
      entered.length = depth;
    }
    replayRecord(fold, record);
    if (record.type === 'end' && fold.end) {
      yield { ...completion(fold.end, fold.end.final_state, fold.end.iterations), ts, depth: 0 };
    }
  }
}

/** What follows a state's action, for a live run and for history alike. */
export function* eventsAfter(state: string, visit: Visit): Generator<LoopEventBody> {
  const { ran, evaluated, to, ending, rateLimit, wakeAt } = visit;
  if (ran) {
    const { exit_code, duration_ms, output } = ran;
    yield {
      event: 'action_complete',
      state,
      exit_code,
      duration_ms,
      output_preview: output.slice(-PREVIEW_CHARACTERS),
    };
  }
  if (evaluated) yield { event: 'evaluate', state, type: evaluated.type, verdict: evaluated.verdict };
  if (rateLimit && wakeAt) yield { event: 'wait', state, until: wakeAt, reason: 'rate limit' };
  else if (!ending || to !== state) yield { event: 'route', from: state, to };
}

export function completion({ status, terminated_by }: Ending, final_state: string, iterations: number): LoopEventBody {
  return { event: 'loop_complete', final_state, iterations, terminated_by, failure_terminal: status === 'failed' };
}
