import { sha256 } from '../base/hash.js';
import { findFrontmatter } from './frontmatter.js';
import { closesFence, fenceOpenedBy } from './markdown-lines.js';
import { splitLines } from './text.js';

/** A piece of Markdown between headings and blank lines. */
export interface Passage {
  readonly text: string;
  /** The headings above it, outermost first. */
  readonly headings: readonly string[];
  /** Counts from 1. A hint for people: it never identifies the passage. */
  readonly line: number;
  /** True in a code fence, where the text is not the author speaking. */
  readonly fenced: boolean;
}

const SHORTEST_PASSAGE = 20;
const HEADING = /^ {0,3}(#{1,6})(?:[ \t]+|$)/;
const UNDERLINE = /^ {0,3}(?:=+|-{2,})\s*$/;

/** Cuts Markdown at headings and blank lines, in one pass and with no parser to load. Frontmatter is left out. */
export function splitPassages(text: string, shortest = SHORTEST_PASSAGE): Passage[] {
  const lines = splitLines(text);
  const passages: Passage[] = [];
  let above: { readonly level: number; readonly title: string }[] = [];
  let start = (findFrontmatter(text)?.close ?? -1) + 1;
  let fence: string | undefined;

  const cut = (end: number): void => {
    const piece = lines.slice(start, end).join('\n').trim();
    if (piece !== '' && piece.length >= shortest) {
      const headings = above.map(({ title }) => title);
      passages.push({ text: piece, headings, line: start + 1, fenced: fence !== undefined });
    }
    start = end + 1;
  };
  const enter = (level: number, title: string): void => {
    above = [...above.filter((heading) => heading.level < level), { level, title }];
  };

  for (let index = start; index < lines.length; index++) {
    const line = lines[index] ?? '';
    const trimmed = line.trim();
    if (trimmed === '') cut(index);
    else if (fence !== undefined) {
      if (!closesFence(line, fence)) continue;
      cut(index);
      fence = undefined;
    } else if (fenceOpenedBy(line)) {
      cut(index);
      fence = fenceOpenedBy(line);
    } else if (HEADING.test(line)) {
      cut(index);
      const level = HEADING.exec(line)?.[1]?.length ?? 1;
      enter(level, trimmed.slice(level).replace(/\s#+$/, '').trim());
    } else if (UNDERLINE.test(line) && index === start + 1 && !/^\s*(?:[-*+]\s|[>|])/.test(lines[start] ?? '')) {
      enter(trimmed.startsWith('=') ? 1 : 2, lines[start]?.trim() ?? '');
      start = index + 1;
    }
  }
  cut(lines.length);
  return passages;
}

// Where Unicode's folding is not "upper-case, then lower-case".
const OWN_FOLDING = /[\u0131\u1e9e\u13a0-\u13fd\uab70-\uabbf]/;

/** Unicode case folding, as Python's `casefold`: stronger than lower-casing, since ß becomes ss. */
export function caseFold(text: string): string {
  if (!/[^ -~\s]/.test(text)) return text.toLowerCase();
  if (!OWN_FOLDING.test(text)) return text.toUpperCase().toLowerCase().replaceAll('ς', 'σ');
  return Array.from(text, (letter) => {
    if (letter === 'ı') return letter;
    if (letter === 'ẞ') return 'ss';
    return OWN_FOLDING.test(letter) ? letter.toUpperCase() : caseFold(letter);
  }).join('');
}

/** Case-folded and trimmed, with each run of white space as one space. */
function foldedText(text: string): string {
  return caseFold(text).trim().replace(/\s+/g, ' ');
}

/** Names a passage whatever its letter case, wrapping or place. Switchplinth computes the same. */
export function passageHash(text: string): string {
  return sha256(foldedText(text));
}
