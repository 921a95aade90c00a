import dagre from '@dagrejs/dagre';
import { truncated } from '../../../base/wording.js';
import { type Box, curveBetween, type Direction, loopOn, type Point } from './curves.js';

export type Tone = 'added' | 'removed' | 'changed' | 'affected' | 'current' | 'visited' | 'muted';

export interface DiagramNode {
  id: string;
  label: string;
  /** A second, smaller line. */
  detail?: string | undefined;
  /** By default, what its two lines need. */
  size?: { width: number; height: number };
  tone?: Tone | undefined;
}

export interface DiagramEdge {
  from: string;
  to: string;
  label?: string | undefined;
  /** How many ranks it crosses at least. */
  span?: number;
  tone?: Tone | undefined;
}

/** Places by position in the lists that were laid out. An edge with a missing end has none. */
export interface Layout {
  width: number;
  height: number;
  boxes: Box[];
  lines: ({ path: string; label: Point } | undefined)[];
}

const LONGEST_LABEL = 30;
const MARGIN = 16;
const GAP = 20;
// Curves need room to level out before each label.
const SPACING = { LR: { ranksep: 84, rowWidth: 720 }, TB: { ranksep: 56, rowWidth: 360 } };

export function shorten(text: string): string {
  return truncated(text, LONGEST_LABEL);
}

/** An estimate, so that a layout needs no document. East Asian letters and emoji are about twice as wide. */
function textWidth(text: string, letterWidth: number): number {
  return [...shorten(text)].reduce((sum, letter) => sum + (letter >= '\u2e80' ? 1.8 : 1) * letterWidth, 0);
}

function sizeOf({ label, detail, size }: DiagramNode): { width: number; height: number } {
  if (size) return { ...size };
  const width = Math.max(64, textWidth(label, 8), textWidth(detail ?? '', 6.4)) + 24;
  return { width: Math.ceil(width), height: detail ? 50 : 36 };
}

function layOutLinked(nodes: DiagramNode[], edges: DiagramEdge[], direction: Direction, ranksep: number) {
  // Dagre keeps its keys in plain objects, where an id like `constructor` is not safe.
  const keys = new Map(nodes.map((node, index) => [node.id, `n${index}`]));
  const graph = new dagre.graphlib.Graph({ multigraph: true });
  graph.setGraph({ rankdir: direction, nodesep: GAP, edgesep: 8, ranksep, marginx: MARGIN, marginy: MARGIN });
  const links = edges.map((edge, index) => {
    const [v, w] = [keys.get(edge.from), keys.get(edge.to)];
    if (!v || !w) return undefined;
    const label = edge.label ? { width: textWidth(edge.label, 6), height: 14, labelpos: 'c' } : {};
    graph.setEdge(v, w, { ...label, minlen: edge.span ?? 1 }, `e${index}`);
    return { v, w, name: `e${index}` };
  });
  nodes.forEach((node, index) => {
    if (graph.hasNode(`n${index}`)) graph.setNode(`n${index}`, sizeOf(node));
  });
  if (graph.nodeCount() > 0) dagre.layout(graph);
  const lines = links.map((link) => {
    if (!link) return undefined;
    const { points, x = 0, y = 0 } = graph.edge(link);
    // Between neighbouring ranks, the one bend is only there to carry a label.
    const bends = points.length === 3 && !x ? [] : points.slice(1, -1);
    const [from, to] = [graph.node(link.v), graph.node(link.w)];
    const path = from === to ? loopOn(from, direction) : curveBetween(from, bends, to, direction);
    return { path, label: { x, y } };
  });
  const { width = 0, height = 0 } = graph.graph();
  return { width, height, lines, boxOf: (index: number): Box | undefined => graph.node(`n${index}`) };
}

/** Linked nodes in ranks, and below them the unlinked ones in rows: dagre would put those in one long line. */
export function layOut(
  nodes: DiagramNode[],
  edges: DiagramEdge[],
  direction: Direction,
  spacing = SPACING[direction],
): Layout {
  const linked = layOutLinked(nodes, edges, direction, spacing.ranksep);
  const rowWidth = Math.max(linked.width, spacing.rowWidth);
  let { width, height } = linked;
  let [left, top] = [MARGIN, height + MARGIN];
  const boxes = nodes.map((node, index) => {
    const placed = linked.boxOf(index);
    if (placed) return placed;
    const size = sizeOf(node);
    if (left > MARGIN && left + size.width + MARGIN > rowWidth) [left, top] = [MARGIN, height];
    const box = { ...size, x: left + size.width / 2, y: top + size.height / 2 };
    width = Math.max(width, left + size.width + MARGIN);
    height = Math.max(height, top + size.height + MARGIN);
    left += size.width + GAP;
    return box;
  });
  return { width: Math.ceil(width), height: Math.ceil(height), boxes, lines: linked.lines };
}

/** For a phone: a long chain is narrower from top to bottom, a shallow and broad graph from left to right. */
export function narrowestLayout(nodes: DiagramNode[], edges: DiagramEdge[]): Layout {
  const [down, across] = [layOut(nodes, edges, 'TB'), layOut(nodes, edges, 'LR')];
  return down.width <= across.width ? down : across;
}
