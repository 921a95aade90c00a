// The machine has one fixed shape, so it is placed by hand: an automatic layout bends its main line out of sight.
import type { Box } from '../map/curves.js';
import type { DiagramEdge, DiagramNode, Layout } from '../map/layout.js';

type Point = Pick<Box, 'x' | 'y'>;
type Place = readonly [step: number, lane: number];

const PLACES: Readonly<Record<string, Place>> = {
  admit: [0, 0],
  decide: [2, 0],
  waiting: [3, 0],
  held: [4, 0],
  reopened: [5, 0],
  refine: [0, 1],
  'confidence-check': [1, 1],
  gate: [2, 1],
  implement: [3, 1],
  verify: [4, 1],
  review: [5, 1],
  land: [6, 1],
  done: [7, 1],
  not_ready: [1, 2],
  blocked: [2, 2],
  ready: [3, 2],
  failed: [5, 2],
};
const LANES = 3;
const MARGIN = 6;
const SIZE = { width: 140, height: 46 };
const PITCH = { across: { x: 170, y: 88 }, down: { x: 158, y: 78 } };
const TWO_WAY_GAP = 6;

/** Whether an arrow joins two states that are not side by side. */
export function isLong({ from, to }: DiagramEdge): boolean {
  const [one, other] = [PLACES[from], PLACES[to]];
  return one !== undefined && other !== undefined && Math.abs(one[0] - other[0]) > 1;
}

/** Whether an arrow would have to pass another state of the same lane. */
function isLeap(edge: DiagramEdge): boolean {
  return isLong(edge) && PLACES[edge.from]?.[1] === PLACES[edge.to]?.[1];
}

/** A state without a place of its own goes in a further lane. */
export function layOutMachine(nodes: DiagramNode[], edges: DiagramEdge[], flow: keyof typeof PITCH): Layout {
  let unplaced = 0;
  const boxes = nodes.map(({ id }): Box => {
    const [step, lane] = PLACES[id] ?? [unplaced++, LANES];
    const [column, row] = flow === 'across' ? [step, lane] : [lane, step];
    const x = MARGIN + SIZE.width / 2 + column * PITCH[flow].x;
    return { ...SIZE, x, y: MARGIN + SIZE.height / 2 + row * PITCH[flow].y };
  });
  const lines = edges.map((edge) => {
    const [from, to] = [edge.from, edge.to].map((end) => boxes[nodes.findIndex(({ id }) => id === end)]);
    if (!from || !to) return undefined;
    const isTwoWay = edges.some((other) => other.from === edge.to && other.to === edge.from);
    return { path: isLeap(edge) ? leap(from, to) : straight(from, to, isTwoWay ? TWO_WAY_GAP : 0), label: from };
  });
  return {
    width: Math.max(...boxes.map(({ x }) => x)) + SIZE.width / 2 + MARGIN,
    height: Math.max(...boxes.map(({ y }) => y)) + SIZE.height / 2 + MARGIN,
    boxes,
    lines,
  };
}

/** From border to border, `aside` to the left of the line between the centres. */
function straight(from: Point, to: Point, aside: number): string {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const inside = Math.min(SIZE.width / 2 / Math.abs(dx), SIZE.height / 2 / Math.abs(dy));
  const shift = aside / Math.hypot(dx, dy);
  const at = (share: number) => `${from.x + dx * share + dy * shift} ${from.y + dy * share - dx * shift}`;
  return `M${at(inside)}L${at(1 - inside)}`;
}

/** Along the gap beside the lane. */
function leap(from: Point, to: Point): string {
  const [dx, dy] = from.y === to.y ? [0, SIZE.height / 2] : [SIZE.width / 2, 0];
  const [outX, outY] = dx ? [dx + 18, 0] : [0, dy + 32];
  return `M${from.x + dx} ${from.y + dy}C${from.x + outX} ${from.y + outY} ${to.x + outX} ${to.y + outY} ${to.x + dx} ${to.y + dy}`;
}
