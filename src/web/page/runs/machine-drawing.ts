import type { Chart } from '../../../loops/index.js';
import { sentenceCase } from '../decisions/wording.js';
import type { DiagramEdge, DiagramNode } from '../map/layout.js';
import { isLong } from './machine-layout.js';

export interface Lighting {
  readonly current: readonly string[];
  /** How many issues are in each state, for the drawing of the whole backlog. */
  readonly counts?: Readonly<Record<string, number>>;
  /** The steps that one issue took. */
  readonly path?: readonly { readonly from: string | null; readonly to: string }[];
}

/** One arrow for each pair of states. Long ones show only once taken, and retries never: they would hide the flow. */
export function machineDrawing(chart: Chart, { current, counts, path = [] }: Lighting) {
  const names = new Set(chart.states.map(({ name }) => name));
  const nodes = chart.states.map(({ name }): DiagramNode => {
    const visited = counts?.[name] || path.some(({ from, to }) => from === name || to === name);
    return {
      id: name,
      label: sentenceCase(name),
      detail: counts?.[name] ? `${counts[name].toLocaleString('en')} here` : undefined,
      tone: current.includes(name) ? 'current' : visited ? 'visited' : undefined,
    };
  });
  const edges = new Map<string, DiagramEdge>();
  for (const { from, to } of chart.edges) {
    if (from === to || !names.has(from)) continue;
    const taken = path.some((step) => step.from === from && step.to === to);
    if (!taken && isLong({ from, to })) continue;
    edges.set(`${from} ${to}`, { from, to, tone: taken ? 'visited' : undefined });
  }
  return { nodes, edges: [...edges.values()] };
}
