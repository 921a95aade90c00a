import type { AnyStateMachine, AnyStateNode } from 'xstate';
import { mermaidText } from '../formats/mermaid.js';
import type { Loop, LoopState } from './loop.js';

export interface Chart {
  readonly initial: string;
  readonly states: readonly { readonly name: string; readonly note?: string; readonly final: boolean }[];
  readonly edges: readonly Edge[];
}

interface Edge {
  readonly from: string;
  readonly to: string;
  readonly label: string;
}

/** A loop as a Mermaid state diagram. */
export function loopDiagram(loop: Loop): string {
  const states = Object.entries(loop.states);
  const whenever = [
    ['max_steps used up', loop.on_max_steps],
    ['repeated failure', loop.circuit?.repeated_failure?.on_repeated_failure],
  ].flatMap(([label = '', to]) =>
    to && Object.hasOwn(loop.states, to) ? { from: anyState(loop.states), to, label } : [],
  );
  return drawMermaid({
    initial: loop.initial,
    states: states.map(([name, state]) => ({ name, note: noteOn(state), final: state.terminal })),
    edges: [
      ...states.flatMap(([from, state]) =>
        listRoutes(loop, state).flatMap(([label, to]) =>
          to ? { from, to: to === '$current' ? from : to, label } : [],
        ),
      ),
      ...whenever,
    ],
  });
}

const anyState = (states: object, name = 'any state'): string =>
  Object.hasOwn(states, name) ? anyState(states, `(${name})`) : name;

function noteOn({ loop, step, ask, terminal, failure }: LoopState): string | undefined {
  if (terminal) return failure ? 'failure' : undefined;
  if (loop !== undefined) return `loop ${loop}`;
  if (step !== undefined) return `step ${step}`;
  return ask && 'asks a person';
}

/** Only the routes that a run can take: `next` comes before `route`, and that before `on_VERDICT`. */
function listRoutes(loop: Loop, state: LoopState): [label: string, target: string | undefined][] {
  if (state.terminal) return loop.maintain ? [['maintain', state.on_maintain ?? loop.initial]] : [];
  const exhausted: [string, string | undefined][] = [
    ['retries used up', state.on_retry_exhausted],
    ['rate limit waits used up', state.on_rate_limit_exhausted],
  ];
  if (state.next !== undefined) return [['', state.next], ['error', state.on.error], ...exhausted];
  const verdicts = Object.entries(state.route ?? state.on).map(([verdict, target]): [string, string] => [
    verdict === '_' ? 'otherwise' : verdict === '_error' ? 'error' : verdict,
    target,
  ]);
  return [...verdicts, ...exhausted];
}

/** A machine without nested states, such as the issue machine, as a Mermaid state diagram. */
export function machineDiagram(machine: AnyStateMachine): string {
  return drawMermaid(machineChart(machine));
}

/** Its states and transitions. An edge that leaves every state comes from `any state`, which `states` does not list. */
export function machineChart({ root }: AnyStateMachine): Chart {
  const nodes = Object.values<AnyStateNode>(root.states);
  return {
    initial: root.initial.target[0]?.key ?? '',
    states: nodes.map(({ key, type }) => ({ name: key, final: type === 'final' })),
    edges: [
      ...nodes.flatMap((node) => listMachineEdges(node, node.key)),
      ...listMachineEdges(root, anyState(root.states)),
    ],
  };
}

function listMachineEdges(node: AnyStateNode, from: string): Edge[] {
  return [...node.transitions].flatMap(([event, transitions]) =>
    transitions.map(({ target, guard }, index) => {
      const condition = typeof guard === 'string' ? guard : !guard && index > 0 ? 'else' : undefined;
      return { from, to: target?.[0]?.key ?? from, label: condition ? `${event} (${condition})` : event };
    }),
  );
}

/** States get ids of ours, since a name may be any text, Mermaid's keywords included. */
function drawMermaid({ initial, states, edges }: Chart): string {
  const names = [...new Set([...states.map(({ name }) => name), ...edges.flatMap(({ from, to }) => [from, to])])];
  const ids = new Map(names.map((name, index) => [name, `s${index}`]));
  const notes = new Map(states.map(({ name, note }) => [name, note]));
  const arrows = new Map<string, string[]>();
  for (const { from, to, label } of edges) {
    const arrow = `${ids.get(from)} --> ${ids.get(to)}`;
    arrows.set(arrow, [...(arrows.get(arrow) ?? []), ...(label ? [label] : [])]);
  }
  const lines = [
    ...names.map((name) => {
      const note = notes.get(name);
      return `state "${mermaidText(note ? `${name} (${note})` : name)}" as ${ids.get(name)}`;
    }),
    `[*] --> ${ids.get(initial)}`,
    ...[...arrows].map(([arrow, labels]) =>
      labels.length > 0 ? `${arrow}: ${mermaidText(labels.join(', '))}` : arrow,
    ),
    ...states.filter(({ final }) => final).map(({ name }) => `${ids.get(name)} --> [*]`),
  ];
  return `stateDiagram-v2\n${lines.map((line) => `  ${line}\n`).join('')}`;
}
