import type { CodeMap, Part, PartImport } from '../../../graph/index.js';
import { type Box, curveBetween } from './curves.js';
import { layOut, textWidth } from './layout.js';

export interface Tag {
  readonly text: string;
  readonly tone: 'plain' | 'governed' | 'cycle' | 'violation';
  readonly width: number;
}

export interface CodeLayout {
  readonly width: number;
  readonly height: number;
  readonly boxes: ReadonlyMap<string, Box>;
  /** The way of each import between two drawn parts. */
  readonly paths: ReadonlyMap<PartImport, string>;
}

export const PART_HEIGHT = 28;
export const PADDING = 10;
const ROW_GAP = 22;
/** Room on both sides for the arcs. */
const SIDE = 44;

/** What stands after a part's name. */
export function listTags({ id, kind, files, governed_by, violations }: Part, { imports }: CodeMap): Tag[] {
  const cycles = imports.filter((one) => one.from === id && one.kind === 'cycle').length;
  const tags = [
    ['plain', kind === 'file' ? 0 : files, ''],
    ['governed', governed_by.length, '§'],
    ['cycle', cycles, '↑'],
    ['violation', violations, '✕'],
  ] as const;
  return tags
    .filter(([, amount]) => amount > 0)
    .map(([tone, amount, sign]) => ({ tone, text: `${sign}${amount}`, width: 6.5 * `${amount}`.length + (sign ? 19 : 6) }));
}

/** Only the direct imports shape the drawing. A layer that is wider than `room` takes several rows. */
export function layOutCode(map: CodeMap, room: number): CodeLayout {
  const parts = map.parts.filter(({ layer }) => layer !== null);
  const widths = parts.map((part) => {
    const tags = listTags(part, map).reduce((sum, { width }) => sum + width + 3, 0);
    return Math.ceil(textWidth(part.name, 7.6) + tags + 2 * PADDING);
  });
  const direct = map.imports.filter(({ kind }) => kind === 'direct');
  const linked = new Set(direct.flatMap(({ from, to }) => [from, to]));
  const rows = new Map<string, number>();
  let [row, used] = [0, 0];
  let layer: number | null = null;
  for (const [index, part] of parts.entries()) {
    if (!linked.has(part.id)) continue;
    const width = (widths[index] ?? 0) + 20;
    if (part.layer !== layer || used + width > room - SIDE) [row, used] = [row + 1, 0];
    [layer, used] = [part.layer, used + width];
    rows.set(part.id, row);
  }
  const drawn = layOut(
    parts.map(({ id, name }, index) => ({ id, label: name, size: { width: widths[index] ?? 0, height: PART_HEIGHT } })),
    direct.map(({ from, to }) => ({ from, to, span: (rows.get(to) ?? 0) - (rows.get(from) ?? 0) })),
    'TB',
    { ranksep: ROW_GAP, rowWidth: room - 2 * SIDE },
  );
  const boxes = new Map(parts.flatMap(({ id }, index) => (drawn.boxes[index] ? [[id, drawn.boxes[index]]] : [])));
  const paths = new Map<PartImport, string>();
  for (const one of map.imports) {
    const [from, to] = [boxes.get(one.from), boxes.get(one.to)];
    if (from && to) paths.set(one, drawn.lines[direct.indexOf(one)]?.path ?? drawArc(from, to));
  }
  return { width: drawn.width + 2 * SIDE, height: drawn.height, boxes, paths };
}

export const LEFT_EDGE = -SIDE;

/** Downwards on the left, and upwards on the right, clear of the parts that lie between. */
function drawArc(from: Box, to: Box): string {
  if (from.y !== to.y && Math.abs(from.x - to.x) > (from.width + to.width) / 2) return curveBetween(from, [], to, 'LR');
  const side = to.y > from.y ? -1 : 1;
  const [start, end] = [from.x + (side * from.width) / 2, to.x + (side * to.width) / 2];
  const bend = side * (Math.max(side * start, side * end) + Math.min(SIDE + 28, 24 + Math.abs(to.y - from.y) / 8));
  return `M${start} ${from.y}C${bend} ${from.y} ${bend} ${to.y} ${end} ${to.y}`;
}
