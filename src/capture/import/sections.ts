import { headingText, toAnchor } from '../../formats/anchors.js';
import type { Evidence } from '../../formats/generated/entry.js';
import type { Outline } from '../../formats/markdown.js';
import { splitPassages } from '../../formats/passages.js';

/** The text of each section of one level with this heading, in any letter case. */
export function sectionTexts({ headings, lines }: Outline, level: number, title: string): string[] {
  return headings
    .filter((heading) => heading.level === level && heading.text.toLowerCase() === title.toLowerCase())
    .map(({ start, end }) => lines.slice(start + 1, end).join('\n'))
    .map((text) => text.trim());
}

/** The text of the sections of one level that have none of these headings, by heading. */
export function otherSections(
  outline: Outline,
  level: number,
  known: readonly string[],
): Record<string, string> | undefined {
  const names = new Set(known.map((name) => name.toLowerCase()));
  const others = outline.headings.filter(
    (heading) => heading.level === level && !names.has(heading.text.toLowerCase()),
  );
  if (others.length === 0) return undefined;
  return Object.fromEntries(others.map(({ text }) => [text, sectionTexts(outline, level, text).join('\n\n')]));
}

/** A row that quotes the first passage of a section, or none for an empty one. */
export function citeSection(source: string, path: string, headings: readonly string[], section: string): Evidence[] {
  return splitPassages(section, 1)
    .slice(0, 1)
    .map(({ text }) => {
      const { hash } = toAnchor(path, { text, headings });
      return { source, path, heading: headingText(headings), hash, quote: text, verdict: 'exact' };
    });
}
