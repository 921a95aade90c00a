import { readLabel, readTitle, toOrdinal } from './labels.js';
import type { Page } from './page.js';
import type { OptionForm } from './question.js';

/** A line that may start an option. */
export interface Marker {
  readonly line: number;
  readonly label: string;
  readonly title: string;
  readonly form: OptionForm;
  /** `named` has a word such as "Option"; `bare` only a letter; `listed` only its place in a list or table of options. */
  readonly naming: 'named' | 'bare' | 'listed';
  /** The level of a heading, else the indentation of the line. */
  readonly depth: number;
}

export const LIST_MARK = /^\s*(?:[-*+]|(\d{1,9})[.)])\s+/;
export const OPTION_COLUMN = /^\W*(?:option|approach|alternative|choice)s?\W*$/i;
// "Plan A" or "Tactic B" is an option among solutions. Elsewhere it counts like a letter alone.
const OTHER_WORD =
  /^(?!(?:step|phase|stage|part|case|task|test|example|appendix|fix|change|bug|problem|gap|layer|track|section|group|scenario|teil|schritt|fase|parte|paso|partie|étape|часть|шаг|этап) )\p{L}+ ([A-Z])(?:[:.]| [—–-]|$)\s*/iu;
const SOLUTION_SECTION = /^(?:proposed|solutions?$|options$|approaches$|alternatives$)/i;
/** A label and its title are sought in this much of a paragraph. */
const READ_LENGTH = 1000;

/** Markers that belong together: A, B, C. A label met again starts another run. */
export type Run = [Marker, ...Marker[]];

/** A marker continues one of the last few runs or none, which keeps the work linear. */
const REACH = 4;

export function findMarkers(page: Page): Marker[] {
  return page.prose.flatMap((text, line) => (text.trim() === '' ? [] : (markerAt(page, line) ?? [])));
}

function markerAt(page: Page, line: number): Marker | undefined {
  const heading = page.headingAt(line);
  if (heading?.start === line) return headingMarker(page, line, heading.text.slice(0, READ_LENGTH), heading.level);
  return page.blockAt('row', line) ? rowMarker(page, line) : paragraphMarker(page, line);
}

function headingMarker(page: Page, line: number, text: string, depth: number): Marker | undefined {
  const words = text.replace(/^\d{1,2}[.)] /, '');
  const lead = SOLUTION_SECTION.test(page.sectionAt(line)?.text ?? '') ? 'Option ' : '';
  const found = readLabel(words) ?? readLabel(words.replace(OTHER_WORD, `${lead}$1: `));
  if (!found || depth === 1) return undefined;
  const title = readTitle(found.rest, found.bold) || titleBelow(page, line);
  return { line, label: found.label, title, form: 'heading', naming: found.named ? 'named' : 'bare', depth };
}

function paragraphMarker(page: Page, line: number): Marker | undefined {
  const source = page.prose[line]?.slice(0, READ_LENGTH) ?? '';
  const item = page.blockAt('item', line)?.start === line ? LIST_MARK.exec(source) : null;
  const text = source
    .slice(item?.[0].length ?? 0)
    .trim()
    .replace(/^\[[ xX]\] /, '');
  const first = readLabel(text);
  if (!first) return undefined;
  const found = readLabel(`${text} ${continuation(page, line)}`.trimEnd());
  if (!found || !(found.separated || (first.separated && !/[([]/.test(first.rest)))) return undefined;
  // A wrapped sentence may bring "Option B." or "(b)" to the start of a line.
  const above = page.prose[line - 1] ?? '';
  const inSentence = !item && (page.blockAt('paragraph', line)?.start ?? line) < line && !/[.:?!*]\s?$|^$/.test(above);
  if (inSentence && !readLabel(above.trim()) && !(found.named && /^[*\s]*[:—–]/.test(found.rest))) return undefined;
  const listForm = item?.[1] ? 'numbered' : 'bullet';
  return {
    line,
    label: found.label,
    title: readTitle(found.rest, found.bold) || titleBelow(page, line),
    form: item ? listForm : found.bold ? 'bold' : 'plain',
    naming: found.named ? 'named' : 'bare',
    depth: source.search(/\S/),
  };
}

function rowMarker(page: Page, line: number): Marker | undefined {
  const header = page.blockAt('table', line)?.start ?? line;
  if (header === line) return undefined;
  const [first = '', second = ''] = splitCells(page.prose[line]);
  const columns = splitCells(page.prose[header]);
  const common = { line, form: 'row', depth: 0 } as const;
  const found = readLabel(first);
  if (found?.named) {
    return {
      ...common,
      label: found.label,
      title: readTitle(found.rest, found.bold) || readTitle(second, false),
      naming: 'named',
    };
  }
  if (!columns.slice(0, 2).some((column) => OPTION_COLUMN.test(column))) return undefined;
  const [, label, rest = ''] =
    /^[*_(]{0,3}([A-Za-z]|\d{1,2})(?:[*_).:]{1,4}(?:\s|$)|$|\s(?=[—–(-]))(.*)/.exec(first) ?? [];
  if (!label) return undefined;
  const title = readTitle(rest, false) || readTitle(second, false);
  return {
    ...common,
    label: label.toUpperCase(),
    title,
    naming: OPTION_COLUMN.test(columns[0] ?? '') ? 'named' : 'bare',
  };
}

export function splitCells(row = ''): string[] {
  return row
    .slice(0, READ_LENGTH)
    .trim()
    .replace(/^\|/, '')
    .split(/(?<!\\)\|/)
    .map((cell) => cell.trim());
}

/** The next lines of the same paragraph, up to another label. */
export function continuation(page: Page, line: number): string {
  const end = Math.min(page.blockAt('paragraph', line)?.end ?? line, line + 6);
  const lines = page.prose.slice(line + 1, end).map((text) => text.slice(0, READ_LENGTH).trim());
  const stop = lines.findIndex((text) => readLabel(text)?.separated);
  return lines.slice(0, stop === -1 ? undefined : stop).join(' ');
}

/** For a label that stands alone on its line. */
function titleBelow(page: Page, line: number): string {
  let below = line + 1;
  while (page.lines[below]?.trim() === '') below++;
  const text = page.prose[below]?.slice(0, READ_LENGTH).replace(LIST_MARK, '').trim() ?? '';
  return text.startsWith('#') || readLabel(text) ? '' : readTitle(`${text} ${continuation(page, below)}`, false);
}

export function groupRuns(page: Page, markers: readonly Marker[]): Run[] {
  const runs: Run[] = [];
  for (const [index, marker] of markers.entries()) {
    const open = runs
      .slice(-REACH)
      .filter((run) => findScope(page, run[0]) === findScope(page, marker) && !holds(run, marker))
      .reverse();
    const next = markers[index + 1];
    const follows = (run: Run): boolean => toOrdinal(lastMarker(run).label) + 1 === toOrdinal(marker.label);
    // Options may stand out of order, as when an author moves the favourite to the top.
    const isShuffled = (run: Run): boolean =>
      lastMarker(run) === markers[index - 1] &&
      !(next && holds(run, next) && toOrdinal(marker.label) === 1 && toOrdinal(next.label) === 2);
    const run =
      open.find((run) => follows(run) && isAlike(lastMarker(run), marker)) ??
      open.find((run) => follows(run) && !comesLater(markers, index, lastMarker(run))) ??
      open.find((run) => isAlike(lastMarker(run), marker) && isShuffled(run));
    if (run) run.push(marker);
    else runs.push([marker]);
  }
  return runs;
}

export function lastMarker(run: Run): Marker {
  return run.at(-1) ?? run[0];
}

function holds(run: Run, marker: Marker): boolean {
  return run.some(({ label }) => toOrdinal(label) === toOrdinal(marker.label));
}

function isAlike(one: Marker, other: Marker): boolean {
  return one.form === other.form && one.depth === other.depth && one.naming === other.naming;
}

/** True when the label at `index` is only mentioned there, as it soon comes in the run's own spelling. */
function comesLater(markers: readonly Marker[], index: number, last: Marker): boolean {
  const alike = markers.slice(index + 1, index + 1 + REACH).find((marker) => isAlike(marker, last));
  return alike !== undefined && alike.label === markers[index]?.label;
}

/** Options share an H2, unless each is an H2 itself. */
function findScope(page: Page, { line, form, depth }: Marker): number | undefined {
  return form === 'heading' && depth === 2 ? -1 : page.sectionAt(line)?.start;
}
