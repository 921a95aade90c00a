import { TiebreakError } from '../../base/errors.js';
import { isRecord } from '../../base/records.js';
import { parseTime } from '../../decisions/index.js';

/** Parsed YAML in which every scalar is the text that was typed, so that the id `0012e345` stays itself. */
export type Values = Record<string, unknown>;

export function mapOf(value: unknown, what: string): Values {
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
export function listOf(values: Values, key: string): unknown[] {
  return [values[key]].flat().filter((item) => !isNull(item));
}

export function textList(values: Values, key: string): string[] {
  return listOf(values, key).map((item) => {
    if (typeof item !== 'string') throw new TiebreakError(`${key} must be a list of text`);
    return item.trim();
  });
}

/** An ISO 8601 date or time as it was typed, or empty. */
export function timeOf(values: Values, key: string): string {
  const time = optionalText(values, key) ?? '';
  const day = time.slice(0, 10);
  // Date reads February 31 as a day in March.
  const dayExists = new Date(day).toJSON()?.slice(0, 10) === day;
  if (time === '' || (dayExists && !Number.isNaN(parseTime(time)))) return time;
  throw new TiebreakError(`${key} is ${JSON.stringify(time)}, which is not a date`);
}
