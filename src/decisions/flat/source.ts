// Positions in the text of the flat file, for edits that change only their own bytes.
import { CST, isCollection, isMap, isNode, isPair, Lexer } from 'yaml';
import { parseYamlDocument } from '../../formats/yaml.js';

/** Puts `text` in the place of the characters from `start` up to `end`. Its lines end in LF. */
export interface Splice {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

/** Applies splices that do not overlap. New lines take `lineEnd`. */
export function applySplices(text: string, splices: readonly Splice[], lineEnd: string): string {
  let result = '';
  let done = 0;
  for (const splice of splices.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    result += text.slice(done, splice.start) + splice.text.replaceAll('\n', lineEnd);
    done = splice.end;
  }
  return result + text.slice(done);
}

/** The text with the same offsets, and no lone CR, which the yaml package does not take for a line end. */
export function parsable(text: string): string {
  return text.replace(/\r(?!\n)/g, '\n');
}

/** The top node of a document, with its source ranges. */
export function topNode(source: string, path: string): unknown {
  return parseYamlDocument(source, { path }, { schema: 'failsafe', resolveKnownTags: false }).document.contents;
}

/** The list of entries in a document, or what stands in its place. */
export function listNode(top: unknown): unknown {
  return isMap(top) ? top.get('entries', true) : top;
}

export function nodeStart(node: unknown): number {
  if (isPair(node)) return nodeStart(node.key);
  return (isNode(node) ? node.range?.[0] : undefined) ?? 0;
}

/** Where the last value within a node ends, before any comments that follow it. */
export function nodeEnd(node: unknown): number {
  if (isPair(node)) return nodeEnd(node.value ?? node.key);
  if (isCollection(node) && !node.flow) return nodeEnd(node.items.at(-1));
  return (isNode(node) ? node.range?.[1] : undefined) ?? 0;
}

export function lineStart(source: string, offset: number): number {
  return offset === 0 ? 0 : source.lastIndexOf('\n', offset - 1) + 1;
}

/** The start of the line after the one in which something ends at `offset`. */
export function nextLine(source: string, offset: number): number {
  return source.indexOf('\n', Math.max(0, offset - 1)) + 1 || source.length;
}

/** Whole lines at `indent`, to go in at the start of a line or at the end of the text. */
export function insertLines(source: string, at: number, indent: number, lines: readonly string[]): Splice {
  const gap = at > 0 && source[at - 1] !== '\n' ? '\n' : '';
  return { start: at, end: at, text: gap + lines.map((line) => `${' '.repeat(indent)}${line}\n`).join('') };
}

/** The comments of a text, each from its `#` to the end of its line. */
export function commentsIn(source: string): { offset: number; text: string }[] {
  if (!source.includes('#')) return [];
  const comments: { offset: number; text: string }[] = [];
  let offset = 0;
  let isScalar = false;
  for (const token of new Lexer().lex(source)) {
    if (!isScalar && token.startsWith('#')) comments.push({ offset, text: token.trimEnd() });
    const isMarker: boolean = !isScalar && [CST.SCALAR, CST.DOCUMENT, CST.FLOW_END].some((marker) => marker === token);
    isScalar = isMarker && token === CST.SCALAR;
    if (!isMarker) offset += token.length;
  }
  return comments;
}
