// Markdown line by line, for commands that cannot afford to load the parser in markdown.ts or run it on every file.
import { withPlainHeading } from './text.js';

export interface Line {
  readonly text: string;
  /** From 0. */
  readonly index: number;
  /** The offset of the next line. */
  readonly end: number;
}

const FENCE = /^\s*(`{3,}(?!`)(?=[^`]*$)|~{3,})/;

/** The line after `previous`, or the first. A text is thus split only as far as it is read. */
export function nextLine(text: string, previous?: Line): Line | undefined {
  const start = previous?.end ?? 0;
  if (start >= text.length) return undefined;
  LINE_TEXT.lastIndex = start;
  LINE_TEXT.test(text);
  const stop = LINE_TEXT.lastIndex;
  const end = stop + (text.startsWith('\r\n', stop) ? 2 : 1);
  return { text: text.slice(start, stop), index: previous ? previous.index + 1 : 0, end };
}

const LINE_TEXT = /[^\r\n]*/y;

/** The next line that is outside code fences and HTML comments. */
export function nextProseLine(text: string, previous?: Line): Line | undefined {
  let closes: ((line: string) => boolean) | undefined;
  for (let line = nextLine(text, previous); line; line = nextLine(text, line)) {
    if (closes) {
      if (closes(line.text)) closes = undefined;
      continue;
    }
    if (line.text.startsWith('#')) return { ...line, text: withPlainHeading(line.text) };
    const fence = fenceOpenedBy(line.text.replace(LIST_MARK, ''));
    if (fence) closes = (later) => closesFence(later, fence);
    else if (OPEN_COMMENT.test(line.text)) closes = (later) => later.includes('-->');
    else return line;
  }
  return undefined;
}

const LIST_MARK = /^[ \t]*(?:[-*+]|\d+[.)]) +/;
const OPEN_COMMENT = /^ {0,3}<!--(?!.*-->)/s;

export function proseLines(text: string): string[] {
  const lines: string[] = [];
  for (let line = nextProseLine(text); line; line = nextProseLine(text, line)) lines.push(line.text);
  return lines;
}

/** The prose of the last H2 section with this title, which is given in lower case. */
export function sectionLines(prose: readonly string[], title: string): string[] {
  const start = prose.findLastIndex((line) => line.startsWith('## ') && line.slice(3).trim().toLowerCase() === title);
  if (start === -1) return [];
  const rest = prose.slice(start + 1);
  const end = rest.findIndex((line) => line.startsWith('## '));
  return end === -1 ? rest : rest.slice(0, end);
}

/** The run of backticks or tildes with which a line opens a code fence. */
export function fenceOpenedBy(line: string): string | undefined {
  return FENCE.exec(line)?.[1];
}

export function closesFence(line: string, fence: string): boolean {
  const trimmed = line.trim();
  return trimmed.startsWith(fence) && trimmed === fence.charAt(0).repeat(trimmed.length);
}
