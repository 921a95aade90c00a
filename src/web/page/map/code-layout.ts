import type { CodeMap, Part, PartImport } from '../../../graph/index.js';
import { type Box, curveBetween } from './curves.js';
import { layOut, shorten } from './layout.js';

export interface Tag {
  readonly text: string;
  readonly tone: 'plain' | 'governed' | 'cycle' | 'violation';
  readonly width: number;
}

export interface CodeLayout {
  readonly left: number;
  readonly width: number;
  readonly height: number;
  readonly boxes: ReadonlyMap<string, Box>;
  /** The way of each import that can be drawn. An implied one is not, unless a rule forbids it. */
  readonly paths: ReadonlyMap<PartImport, string>;
}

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

/** Only the direct imports shape the drawing. A layer that is wider than `room` takes several rows. */
export function layOutCode(map: CodeMap, room: number, measure: Measure): CodeLayout {
  const parts = map.parts.filter(({ layer }) => layer !== null);
  const sizes = parts.map((part) => {
    const tags = listTags(part, map).reduce((sum, { width }) => sum + width + 3, 0);
    const packages = listPackages(part, map);
    const text = Math.max(measure(shorten(part.name), '600 13px') + tags, measure(packages, '11px'));
    return { width: Math.ceil(text + 2 * PADDING), height: packages ? HEIGHT.withPackages : HEIGHT.plain };
  });
  const arcs = map.imports.filter(({ kind, violations }) => kind === 'cycle' || (kind === 'implied' && violations > 0));
  const side = arcs.length > 0 ? ARC_ROOM : 0;
  const direct = map.imports.filter(({ kind }) => kind === 'direct');
  const linked = new Set(direct.flatMap(({ from, to }) => [from, to]));
  const rows = new Map<string, number>();
  let [row, used] = [0, 0];
  let layer: number | null = null;
  for (const [index, part] of parts.entries()) {
    if (!linked.has(part.id)) continue;
    const width = (sizes[index]?.width ?? 0) + 20;
    if (part.layer !== layer || used + width > room - side) [row, used] = [row + 1, 0];
    [layer, used] = [part.layer, used + width];
    rows.set(part.id, row);
  }
  const gap = GOOD_HEIGHT / Math.max(row, 1) - HEIGHT.withPackages;
  const drawn = layOut(
    parts.map(({ id, name }, index) => ({ id, label: name, size: sizes[index] })),
    direct.map(({ from, to }) => ({ from, to, span: (rows.get(to) ?? 0) - (rows.get(from) ?? 0) })),
    'TB',
    { ranksep: Math.min(ROW_GAP.most, Math.max(ROW_GAP.least, gap)), rowWidth: room - 2 * side },
  );
  const boxes = new Map(parts.flatMap(({ id }, index) => (drawn.boxes[index] ? [[id, drawn.boxes[index]]] : [])));
  const paths = new Map<PartImport, string>();
  for (const one of [...direct, ...arcs]) {
    const [from, to] = [boxes.get(one.from), boxes.get(one.to)];
    if (from && to) paths.set(one, drawn.lines[direct.indexOf(one)]?.path ?? drawArc(from, to));
  }
  return { left: -side, width: drawn.width + 2 * side, height: drawn.height, boxes, paths };
}

/** Downwards on the left, and upwards on the right, clear of the parts that lie between. */
function drawArc(from: Box, to: Box): string {
  if (from.y !== to.y && Math.abs(from.x - to.x) > (from.width + to.width) / 2) return curveBetween(from, [], to, 'LR');
  const side = to.y > from.y ? -1 : 1;
  const [start, end] = [from.x + (side * from.width) / 2, to.x + (side * to.width) / 2];
  const bend = side * (Math.max(side * start, side * end) + Math.min(ARC_ROOM + 28, 24 + Math.abs(to.y - from.y) / 8));
  return `M${start} ${from.y}C${bend} ${from.y} ${bend} ${to.y} ${end} ${to.y}`;
}
