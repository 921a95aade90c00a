import { TiebreakError } from '../../base/errors.js';
import { isRecord } from '../../base/records.js';
import { parseTime } from '../../decisions/index.js';
import { headingText, toAnchor } from '../../formats/anchors.js';
import type { Evidence } from '../../formats/generated/entry.js';
import type { Outline } from '../../formats/markdown.js';
import { splitPassages } from '../../formats/passages.js';

/** Parsed YAML in which every scalar is the text that was typed, so that the id `0012e345` stays itself. */
export type Values = Record<string, unknown>;

export function asMap(value: unknown, what: string): Values {
  if (!isRecord(value)) throw new TiebreakError(`${what} must be a map of keys`);
  return value;
}

function isNull(value: unknown): boolean {
  return value === undefined || value === null || (typeof value === 'string' && /^(null|~|\s*)$/i.test(value));
}

export function optionalText(values: Values, key: string): string | undefined {
  const value = values[key];
  if (isNull(value)) return undefined;
  if (typeof value !== 'string') throw new TiebreakError(`${key} must be text`);
  return value.trim();
}

export function requiredText(values: Values, key: string): string {
  const text = optionalText(values, key);
  if (text === undefined) throw new TiebreakError(`${key} is missing or empty`);
  return text;
}

/** A lone item counts as a list of one. */
export function asList(values: Values, key: string): unknown[] {
  return [values[key]].flat().filter((item) => !isNull(item));
}

export function textList(values: Values, key: string): string[] {
  return asList(values, key).map((item) => {
    if (typeof item !== 'string') throw new TiebreakError(`${key} must be a list of text`);
    return item.trim();
  });
}

/** An ISO 8601 date or time as it was typed, or empty. */
export function readTime(values: Values, key: string): string {
  const time = optionalText(values, key) ?? '';
  const day = time.slice(0, 10);
  // Date reads February 31 as a day in March.
  const dayExists = new Date(day).toJSON()?.slice(0, 10) === day;
  if (time === '' || (dayExists && !Number.isNaN(parseTime(time)))) return time;
  throw new TiebreakError(`${key} is ${JSON.stringify(time)}, which is not a date`);
}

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
