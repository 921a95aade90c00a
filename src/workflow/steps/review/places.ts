// Confirms that what a reviewer quotes is in the diff. The line number is ours, as models count lines badly.
import { oneLine } from '../../../formats/text.js';

/** The path by which a reviewer cites the test results. */
export const EVIDENCE = 'evidence';

interface Citation {
  readonly path: string;
  readonly quote: string;
}

/** Gives `PATH:LINE`, or undefined for a quote that is not there. */
export type PlaceFinder = (citation: Citation, may?: { readonly evidence: boolean }) => string | undefined;

interface DiffLine {
  readonly sign: string;
  readonly text: string;
  /** In the new file, or for a removed line in the old one. */
  readonly number: number;
}

// A piece this short, such as `) {`, is in almost any diff.
const SHORTEST_PIECE = 8;
const FILE_START = /^(?=diff --git )/m;
const LOCK_FILE = /^diff --git .*[/ ]([\w-]+\.lock|[\w-]+-lock\.(json|yaml)|npm-shrinkwrap\.json|go\.sum)"?$/;

export function placeFinder(diff: string, evidence: readonly string[]): PlaceFinder {
  const files = diff.split(FILE_START).map(parseFile);
  return ({ path, quote }, may) => {
    const [first = ''] = quote.split('\n').map(oneLine).filter(Boolean);
    const fits = (text: string): boolean =>
      [first, first.replace(/^[+-] ?/, '')].some(
        (piece) =>
          /[\p{L}\d]/u.test(piece) && (piece === text || (piece.length >= SHORTEST_PIECE && text.includes(piece))),
      );
    if (path === EVIDENCE && may?.evidence && evidence.map(oneLine).some(fits)) return 'the test results';
    const typed = path.trim().replace(/:\d+(-\d+)?$/, '');
    const file = [typed, typed.replace(/^(\.|a|b)\//, '')].flatMap((name) =>
      files.filter((one) => one.path === name),
    )[0];
    if (!file) return undefined;
    // A file that was only renamed, or is binary, has no line to quote.
    if (file.lines.length === 0) return file.path;
    const [line] = ['+', '-', ' '].flatMap((sign) => file.lines.filter((one) => one.sign === sign && fits(one.text)));
    return line && `${file.path}:${line.number}${line.sign === '-' ? ' (removed)' : ''}`;
  };
}

/** Leaves only the name of each lock file, whose thousands of lines a tool wrote. */
export function withoutLockFiles(diff: string): string {
  const parts = diff.split(FILE_START).map((part) => {
    const [header = ''] = part.split('\n', 1);
    return LOCK_FILE.test(header) ? `${header}\n(a lock file; its changes are left out)\n` : part;
  });
  return parts.join('');
}

/** The same change gives the same text, wherever other work has moved it. */
export function withoutPositions(diff: string): string {
  return diff.replace(/^index .*\n(?=--- )|^@@ .*$/gm, '');
}

function parseFile(part: string): { path: string; lines: DiffLine[] } {
  const lines: DiffLine[] = [];
  let path = '';
  let at: { old: number; now: number } | undefined;
  for (const line of part.split('\n')) {
    const hunk = /^@@ -(\d+)(?:,\d+)? \+(\d+)/.exec(line);
    const sign = line.charAt(0);
    if (hunk) at = { old: Number(hunk[1]), now: Number(hunk[2]) };
    else if (!at)
      path = /^(?:diff --git .* "?b\/|\+\+\+ "?b\/|--- "?a\/|rename to "?)(.*?)"?\t?$/.exec(line)?.[1] ?? path;
    else if (sign === '+' || sign === '-' || sign === ' ') {
      lines.push({ sign, text: oneLine(line.slice(1)), number: sign === '-' ? at.old : at.now });
      if (sign !== '+') at.old++;
      if (sign !== '-') at.now++;
    }
  }
  return { path, lines };
}
