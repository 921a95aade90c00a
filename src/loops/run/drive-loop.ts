import { type AnyStateMachine, assign, createMachine } from 'xstate';
import { ownValue } from '../../base/records.js';
import { drive } from '../../engine/index.js';
import type { Loop, LoopState } from '../loop.js';
import { eventsAfter } from './events.js';
import { advance, begin, type Finished, type Move, type Progress, type Start, type Visit } from './progress.js';
import { frameKey, timeSpent } from './replay.js';
import { endingAt, stateNamed } from './route.js';
import type { Session } from './session.js';
import { visitState } from './visit.js';

const OUTPUT_KEPT = 400;
const compiled = new WeakMap<Loop, { machine: AnyStateMachine; readsOutput: boolean }>();

/** The final state of a run that a limit or an error ends. */
const HALTED = 'halted';

/** Runs a loop or sub-loop to its end on the engine's driver. `wantsOutput`: the parent reads the last output. */
export async function driveLoop(session: Session, loop: Loop, start: Start, wantsOutput = false): Promise<Finished> {
  const { project, journal, signal, stack, emit } = session;
  const depth = stack.length;
  const resumed = session.resuming.shift();
  // The process was killed after this loop's last step, and before that was taken note of.
  if (resumed?.progress.ending) return { ...resumed.progress, ending: resumed.progress.ending };

  const { machine, readsOutput } = compiled.get(loop) ?? { machine: compileLoop(loop), readsOutput: usesPrev(loop) };
  compiled.set(loop, { machine, readsOutput });
  const since = project.clock.now().getTime() - timeSpent(resumed ? [resumed, ...session.resuming] : []);
  const elapsed = (): number => project.clock.now().getTime() - since;

  async function effect(progress: Progress): Promise<Visit> {
    stack[depth] = progress;
    emit?.(depth, { event: 'state_enter', state: progress.state, iteration: progress.iteration + 1 });
    const runChild = (child: Loop, from: Start, wanted: boolean) => driveLoop(session, child, from, wanted);
    const { work, move } = await visitState({ session, loop, depth, progress, elapsed, runChild });
    // Left over only if the sub-loop that was under way could not be entered again.
    session.resuming.length = 0;
    const pause = move.ending ? 0 : (session.delay ?? loop.backoff ?? 0) * 1000;
    const wakeAt = pause > 0 ? new Date(project.clock.now().getTime() + pause).toISOString() : undefined;
    const isRead = readsOutput || wantsOutput || work.capture !== undefined;
    const ran =
      work.ran && !isRead ? { ...work.ran, output: end(work.ran.output), stderr: end(work.ran.stderr) } : work.ran;
    const action = work.action?.slice(0, OUTPUT_KEPT);
    const visit = { type: eventFor(move), ...work, action, ran, wakeAt, ...move, elapsed_ms: elapsed() };
    if (emit) for (const event of eventsAfter(progress.state, visit)) emit(depth, event);
    // For the report of a run that is stopped before its next state.
    stack[depth] = advance(progress, visit);
    return visit;
  }

  const last: Progress = await drive<AnyStateMachine>({
    machine,
    key: frameKey(depth, loop.name),
    input: start,
    effects: Object.fromEntries(Object.keys(loop.states).map((name) => [toNodeId(name), effect])),
    journal,
    clock: project.clock,
    signal,
    from: resumed && { state: toNodeId(resumed.progress.state), context: resumed.progress, wakeAt: resumed.wakeAt },
  });
  stack.length = depth;
  return { ...last, ending: last.ending ?? endingAt(stateNamed(loop, last.state)) };
}

/** Output that nothing can read is journalled only as a sample. A state with no action judges the output before it. */
function usesPrev(loop: Loop): boolean {
  const states = Object.values(loop.states);
  return JSON.stringify(states).includes('${prev') || states.some((state) => state.evaluate && !state.action);
}

function end(text: string): string {
  // Copied, since a slice would keep the whole text alive.
  return text.length > OUTPUT_KEPT ? Buffer.from(text.slice(-OUTPUT_KEPT)).toString() : text;
}

/** XState gives meaning to `.`, `#` and `*`, and a loop's state may have any name. */
export function toNodeId(state: string): string {
  return `@${state.replace(/[^\w-]/g, (character) => `%${character.charCodeAt(0).toString(16)};`)}`;
}

/** The event that makes a move: it is named after the node that it leads to. */
function eventFor({ to, ending }: Move): string {
  return ending && ending.terminated_by !== 'terminal' ? HALTED : toNodeId(to);
}

/** One node for each state, with the transitions that the file allows it. Terminal states are final. */
function compileLoop(loop: Loop): AnyStateMachine {
  const transitions = (nodes: readonly string[], prefix = '') =>
    Object.fromEntries(nodes.map((node) => [node, { target: prefix + node, actions: 'advance' }]));
  const anywhere = Object.values(loop.states).flatMap(listTargets).some(isComputed);
  const shared = anywhere ? Object.keys(loop.states) : loopTargets(loop);
  const known = (names: readonly string[]): string[] =>
    names.filter((name) => ownValue(loop.states, name)).map(toNodeId);
  const nodes = Object.entries(loop.states).map(([name, state]) => [
    toNodeId(name),
    state.terminal ? { type: 'final' } : { on: transitions(known([name, ...listTargets(state)])) },
  ]);
  return createMachine(
    {
      types: {} as { context: Progress; input: Start; events: Visit },
      id: 'loop',
      context: ({ input }) => begin(input),
      initial: toNodeId(loop.initial),
      on: transitions([HALTED, ...known(shared)], '.'),
      states: { ...Object.fromEntries(nodes), [HALTED]: { type: 'final' } },
      output: ({ context }) => context,
    },
    { actions: { advance: assign(({ context, event }) => advance(context, event)) } },
  );
}

function listTargets({ next, on, route = {}, on_retry_exhausted, on_rate_limit_exhausted, on_maintain }: LoopState) {
  const targets = [next, on_retry_exhausted, on_rate_limit_exhausted, on_maintain];
  return [...targets, ...Object.values(on), ...Object.values(route)].filter((target) => target !== undefined);
}

/** Where any state may lead. */
function loopTargets({ initial, states, on_max_steps, circuit, maintain }: Loop): string[] {
  const restarts = maintain ? [initial, ...Object.values(states).map((state) => state.on_maintain)] : [];
  const targets = [on_max_steps, circuit?.repeated_failure?.on_repeated_failure, ...restarts];
  return targets.filter((target) => target !== undefined);
}

function isComputed(target: string): boolean {
  return target.includes('${');
}
