import { detectLineEnd } from '../../formats/text.js';
import { decodeLeniently, encodeText } from '../../formats/utf8.js';

/** What a tool call does to one file. */
export interface ToolEdit {
  /** Absolute. */
  readonly file: string;
  /** Where the file is now, if the call moves it. */
  readonly from?: string;
  /** Takes the bytes at `from`, or else at `file`. Undefined where the call would fail, or its result cannot be foreseen. */
  apply(current: Buffer | undefined): Buffer | 'deleted' | undefined;
}

/** An edit, with its paths as its project's log names them. */
export interface ProjectEdit extends ToolEdit {
  readonly path: string;
  readonly oldPath: string | undefined;
}

/** Agents match against line feeds, and write the file's own line ends back. */
export function rewritten(
  current: Buffer | undefined,
  change: (text: string) => string | undefined,
): Buffer | undefined {
  const bytes = current ?? Buffer.of();
  const before = decodeLeniently(bytes);
  const text = change(withLineFeeds(before));
  if (text === undefined) return undefined;
  return encodeText(detectLineEnd(before) === '\r\n' ? text.replaceAll('\n', '\r\n') : text, bytes);
}

export function withLineFeeds(text: string): string {
  return text.replaceAll('\r\n', '\n');
}

export function withStraightQuotes(text: string): string {
  return text.replace(/[‘’]/g, "'").replace(/[“”]/g, '"');
}

const LIKENESSES: readonly ((line: string) => string)[] = [
  (line) => line,
  (line) => line.trimEnd(),
  (line) => line.trim(),
  (line) => withStraightQuotes(line.trim()).replace(/[\u2010-\u2015]/g, '-'),
];

/** Where `wanted` first stands in `lines`, from `start` on, or -1. As in the agents, a closer match wins. */
export function findLines(lines: readonly string[], wanted: readonly string[], start = 0): number {
  for (const plain of LIKENESSES) {
    const sought = wanted.map(plain);
    for (let at = start; at + sought.length <= lines.length; at++) {
      if (sought.every((line, offset) => line === plain(lines[at + offset] ?? ''))) return at;
    }
  }
  return -1;
}
