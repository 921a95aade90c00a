import { findLines, withLineFeeds, withStraightQuotes } from './edit.js';

export interface Replacement {
  readonly old: string;
  readonly text: string;
  readonly everywhere: boolean;
  /** The tool also takes lines that differ only in their indentation. */
  readonly loosely: boolean;
}

/** The text after each replacement in turn; undefined if the tool would refuse one. */
export function replacedIn(original: string, replacements: readonly Replacement[]): string | undefined {
  let text: string | undefined = original;
  for (const one of replacements) {
    text = replaced(text, { ...one, old: withLineFeeds(one.old), text: withLineFeeds(one.text) });
    if (text === undefined) return undefined;
  }
  return text;
}

/** By slices, since `String.replace` would read `$&` in the new text as a pattern. */
function replaced(whole: string, { old, text, everywhere, loosely }: Replacement): string | undefined {
  // An empty old text creates a file.
  if (old === '') return whole.trim() === '' ? text : undefined;
  const parts = whole.split(asInFile(whole, old));
  if (parts.length === 1 && loosely) return linesReplaced(whole, old, text);
  return parts.length === 2 || (everywhere && parts.length > 2) ? parts.join(text) : undefined;
}

/** Claude Code lets straight quotes match curly ones in the file. */
function asInFile(whole: string, old: string): string {
  if (whole.includes(old)) return old;
  const start = withStraightQuotes(whole).indexOf(withStraightQuotes(old));
  return start === -1 ? old : whole.slice(start, start + old.length);
}

function linesReplaced(whole: string, old: string, text: string): string | undefined {
  const linesOf = (some: string): string[] => some.replace(/\n$/, '').split('\n');
  const indentOf = (line = ''): string => line.slice(0, line.length - line.trimStart().length);
  const [lines, wanted] = [whole.split('\n'), linesOf(old)];
  const at = findLines(lines, wanted);
  if (at === -1) return undefined;
  const [given, real] = [indentOf(wanted[0]), indentOf(lines[at])];
  const indented = linesOf(text).map((line) => (line.startsWith(given) ? real + line.slice(given.length) : line));
  return [...lines.slice(0, at), ...indented, ...lines.slice(at + wanted.length)].join('\n');
}
