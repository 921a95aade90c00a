import type { CodeMap, Part, PartImport } from '../../../graph/index.js';
import { type Box, curveBetween } from './curves.js';
import { layOut, shorten } from './layout.js';

export interface Tag {
  readonly text: string;
  readonly tone: 'plain' | 'governed' | 'cycle' | 'violation';
  readonly width: number;
}

interface Line {
  readonly path: string;
  /** It is drawn from its target, so its arrowhead is at the start. */
  readonly isReversed?: boolean;
  /** It shows only while one of its ends is in focus. */
  readonly isHidden?: boolean;
}

export interface CodeLayout {
  readonly left: number;
  readonly width: number;
  readonly height: number;
  readonly boxes: ReadonlyMap<string, Box>;
  /** An implied import has no line, unless a rule forbids it. */
  readonly lines: ReadonlyMap<PartImport, Line>;
}

type Size = Pick<Box, 'width' | 'height'>;

/** More would tangle the drawing. */
const MOST_CYCLES_DRAWN = 4;
const MOST_VIOLATIONS_DRAWN = 12;
/** Below this the text is too small to read. */
const SMALLEST_SCALE = 0.72;
const GAP = 10;
const HEIGHT = { plain: 28, withPackages: 42 };
export const PADDING = 10;
/** The rows move apart until the drawing is about this tall. */
const GOOD_HEIGHT = 660;
const ROW_GAP = { least: 18, most: 48 };
/** Room beside the parts for the arcs. */
const ARC_ROOM = 44;
const PACKAGE_LETTERS = 24;

/** The width of a text in a size and weight of the page's font. */
type Measure = (text: string, font: string) => number;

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
    .map(([tone, amount, sign]) => ({
      tone,
      text: `${sign}${amount}`,
      width: 6.5 * `${amount}`.length + (sign ? 19 : 6),
    }));
}

/** A part's second line: the packages that most of its files import, as many as fit. */
export function listPackages({ id }: Part, { dependencies }: CodeMap): string {
  const names = dependencies
    .flatMap(({ name, ecosystem, importers }) => {
      const short =
        ecosystem === 'npm' ? name : name.replace(/[/.]v\d+$/, '').replace(/^.*[/:]|^(com|org|io)\.\w+\./, '');
      return importers.filter(({ part }) => part === id).map(({ files }) => ({ name: short, files }));
    })
    .sort((a, b) => b.files - a.files)
    .map(({ name }) => name);
  const shown = names.filter(
    (_, index) => index === 0 || names.slice(0, index + 1).join(', ').length <= PACKAGE_LETTERS,
  );
  return `${shorten(shown.join(', '))}${names.length > shown.length ? ` +${names.length - shown.length}` : ''}`;
}

/** With lines where the drawing fits into `room`, and in plain rows where it does not. */
export function layOutCode(map: CodeMap, room: number, measure: Measure): CodeLayout {
  const parts = map.parts.filter(({ layer }) => layer !== null);
  const sizes = parts.map((part) => {
    const tags = listTags(part, map).reduce((sum, { width }) => sum + width + 3, 0);
    const packages = listPackages(part, map);
    const text = Math.max(measure(shorten(part.name), '600 13px') + tags, measure(packages, '11px'));
    return { width: Math.ceil(text + 2 * PADDING), height: packages ? HEIGHT.withPackages : HEIGHT.plain };
  });
  const forbidden = map.imports.filter(({ kind, violations }) => kind !== 'aside' && violations > 0);
  const cycles = map.imports.filter(({ kind }) => kind === 'cycle');
  const direct = map.imports.filter(({ kind }) => kind === 'direct');
  const marked = forbidden.slice(0, MOST_VIOLATIONS_DRAWN);
  const routed = [...new Set([...direct, ...marked, ...cycles.slice(0, MOST_CYCLES_DRAWN)])];
  const linked = layOutWithLines(parts, sizes, routed, room);
  const drawn = linked.width * SMALLEST_SCALE <= room ? linked : layOutInRows(parts, sizes, room);
  const lines = new Map(drawn.lines);
  for (const one of [...cycles, ...forbidden].filter((arc) => !lines.has(arc))) {
    const [from, to] = [drawn.boxes.get(one.from), drawn.boxes.get(one.to)];
    if (from && to) lines.set(one, { path: drawArc(from, to), isHidden: !marked.includes(one) });
  }
  const side = lines.size > drawn.lines.size ? ARC_ROOM : 0;
  return { ...drawn, lines, left: -side, width: drawn.width + 2 * side };
}

function layOutWithLines(parts: Part[], sizes: Size[], routed: PartImport[], room: number): Omit<CodeLayout, 'left'> {
  const linked = new Set(routed.flatMap(({ from, to }) => [from, to]));
  const rows = fillRows(parts, sizes, room).filter((row) => row.some(({ id }) => linked.has(id)));
  const findRow = (id: string): number => rows.findIndex((row) => row.some((part) => part.id === id));
  const gap = GOOD_HEIGHT / Math.max(rows.length, 1) - HEIGHT.withPackages;
  const { width, height, boxes, lines } = layOut(
    parts.map(({ id, name }, index) => ({ id, label: name, size: sizes[index] })),
    routed.map(({ from, to, kind }) => ({
      ...(kind === 'cycle' ? { from: to, to: from } : { from, to }),
      span: Math.abs(findRow(to) - findRow(from)),
    })),
    'TB',
    { ranksep: Math.min(ROW_GAP.most, Math.max(ROW_GAP.least, gap)), rowWidth: room },
  );
  return {
    width,
    height,
    boxes: new Map(parts.flatMap(({ id }, index) => (boxes[index] ? [[id, boxes[index]]] : []))),
    lines: new Map(
      routed.map((one, index) => [one, { path: lines[index]?.path ?? '', isReversed: one.kind === 'cycle' }]),
    ),
  };
}

/** For a phone, or very many parts: the layers alone. */
function layOutInRows(parts: Part[], sizes: Size[], room: number): Omit<CodeLayout, 'left'> {
  const boxes = new Map<string, Box>();
  const rows = fillRows(parts, sizes, room);
  const width = Math.max(room, ...sizes.map((size) => size.width + 2 * GAP));
  let top = 0;
  for (const [index, row] of rows.entries()) {
    top += row[0]?.layer === rows[index - 1]?.[0]?.layer ? GAP / 2 : 2 * GAP;
    const height = Math.max(...row.map((one) => one.height));
    let left = (width - row.reduce((sum, one) => sum + one.width + GAP, -GAP)) / 2;
    for (const one of row) {
      boxes.set(one.id, { x: left + one.width / 2, y: top + height / 2, width: one.width, height: one.height });
      left += one.width + GAP;
    }
    top += height;
  }
  return { width, height: top + GAP, boxes, lines: new Map() };
}

/** A layer that is wider than `room` takes several rows. */
function fillRows(parts: Part[], sizes: Size[], room: number): (Part & Size)[][] {
  const rows: (Part & Size)[][] = [];
  for (const [index, part] of parts.entries()) {
    const [sized, row = []] = [{ ...part, width: 0, height: 0, ...sizes[index] }, rows.at(-1)];
    const width = [...row, sized].reduce((sum, one) => sum + one.width + GAP, GAP);
    if (row[0]?.layer === part.layer && width <= room) row.push(sized);
    else rows.push([sized]);
  }
  return rows;
}

/** Downwards on the left, and upwards on the right, clear of the parts that lie between. */
function drawArc(from: Box, to: Box): string {
  if (from.y !== to.y && Math.abs(from.x - to.x) > (from.width + to.width) / 2) return curveBetween(from, [], to, 'LR');
  const side = to.y > from.y ? -1 : 1;
  const [start, end] = [from.x + (side * from.width) / 2, to.x + (side * to.width) / 2];
  const bend = side * (Math.max(side * start, side * end) + Math.min(ARC_ROOM + 28, 24 + Math.abs(to.y - from.y) / 8));
  return `M${start} ${from.y}C${bend} ${from.y} ${bend} ${to.y} ${end} ${to.y}`;
}
