import { rememberRecent } from '../../base/remember.js';
import { type Block, type Heading, readOutline } from '../../formats/markdown.js';
import { authoredText } from '../authored-text.js';

export interface Span {
  readonly start: number;
  readonly end: number;
}

/** An issue as its author wrote it, with the records of decisions set apart. */
export interface Page {
  /** Frontmatter, comments, generated blocks, callouts and rationales are blank here. */
  readonly lines: readonly string[];
  /** The same, with code blocks blank too. */
  readonly prose: readonly string[];
  readonly headings: readonly Heading[];
  readonly callouts: readonly Verdict[];
  readonly rationales: readonly Verdict[];
  /** The answers that `decide` wrote beside questions without options, each with its question's hash. */
  readonly notes: readonly (Span & { readonly hash: string })[];
  /** The innermost heading at or above a line. */
  headingAt(line: number): Heading | undefined;
  /** The H2 that holds a line. */
  sectionAt(line: number): Heading | undefined;
  /** The innermost block of a kind that holds a line. */
  blockAt(kind: Block['kind'], line: number): Block | undefined;
}

/** A callout or a rationale, with the text after its own label. */
export interface Verdict extends Span {
  readonly text: string;
}

const CALLOUT = /^\s*>\s*(?:\*\*|__)Selected(?: ?\([^)]{0,80}\))?(?::(?:\*\*|__)|(?:\*\*|__):|:)/i;
const NOTE = /^\s*> \*\*Answer:\*\*.*<!-- question ([0-9a-f]+) -->\s*$/;
const RATIONALE = /^\W{0,4}Decision Rationale\b/i;

export const getPage: (text: string) => Page = rememberRecent(16, readPage);

function readPage(text: string): Page {
  const outline = readOutline(authoredText(text));
  const lines = withoutComments(outline.lines, outline.literal).fill('', 0, outline.bodyStart);
  const prose = lines.map((line, index) => (outline.literal[index] ? '' : line));
  const callouts = calloutsIn(prose);
  const rationales = outline.headings
    .filter((heading) => RATIONALE.test(heading.text))
    .map(({ start, end }) => ({ start, end, text: prose.slice(start + 1, end).join('\n') }));
  const notes = outline.lines.flatMap((line, start) => {
    const hash = NOTE.exec(line)?.[1];
    return hash ? [{ start, end: start + 1, hash }] : [];
  });
  for (const { start, end } of [...callouts, ...rationales, ...notes]) {
    lines.fill('', start, end);
    prose.fill('', start, end);
  }
  const headings = outline.headings.filter(({ start }) => prose[start] !== '');
  const headingAt = byLine(headings, lines.length);
  const sectionAt = byLine(
    headings.filter(({ level }) => level === 2),
    lines.length,
  );
  const blocks = new Map<Block['kind'], (line: number) => Block | undefined>();
  const blockAt = (kind: Block['kind'], line: number): Block | undefined => {
    const find =
      blocks.get(kind) ??
      byLine(
        outline.blocks.filter((block) => block.kind === kind),
        lines.length,
      );
    blocks.set(kind, find);
    return find(line);
  };
  return { lines, prose, headings, callouts, rationales, notes, headingAt, sectionAt, blockAt };
}

/** The lines of a span that say something, without their trailing space. */
export function joinSpan(lines: readonly string[], { start, end }: Span): string {
  return lines
    .slice(start, end)
    .map((line) => line.trimEnd())
    .join('\n')
    .replace(/\n{3,}/g, '\n\n')
    .trim();
}

function byLine<T extends Span>(spans: readonly T[], lineCount: number): (line: number) => T | undefined {
  const owners = new Array<T | undefined>(lineCount).fill(undefined);
  for (const span of spans) owners.fill(span, span.start, span.end);
  return (line) => owners[line];
}

function calloutsIn(prose: readonly string[]): Verdict[] {
  const callouts: Verdict[] = [];
  for (const [start, line] of prose.entries()) {
    if (!CALLOUT.test(line)) continue;
    let end = start + 1;
    while (/^\s*>/.test(prose[end] ?? '') && !CALLOUT.test(prose[end] ?? '')) end++;
    callouts.push({ start, end, text: prose.slice(start, end).join('\n').replace(CALLOUT, '').trim() });
  }
  return callouts;
}

/** Blanks comments that fill whole lines, and those that open at the end of a line of prose and close further down. */
function withoutComments(source: readonly string[], literal: readonly boolean[]): string[] {
  const lines = [...source];
  let open: { line: number; column: number } | undefined;
  for (const [index, line] of source.entries()) {
    const column = line.lastIndexOf('<!--');
    const isOwnLine = line.trimStart().startsWith('<!--');
    const inCode = literal[index] ? !isOwnLine : line.slice(0, column).split('`').length % 2 === 0;
    if (!open && column !== -1 && !inCode) open = { line: index, column };
    if (!open) continue;
    const close = line.indexOf('-->', open.line === index ? open.column : 0);
    if (close === -1) {
      // Markdown ends a comment that opens within a paragraph where the paragraph ends.
      if (line.trim() === '' && !literal[index]) open = undefined;
      continue;
    }
    const before = source[open.line]?.slice(0, open.column) ?? '';
    lines.fill('', open.line, index + 1);
    lines[open.line] = before + line.slice(close + 3);
    open = undefined;
  }
  return lines;
}
