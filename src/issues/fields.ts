import type { Diagnostic } from '../base/diagnostics.js';
import { isRecord } from '../base/records.js';
import type { Fields } from './issue.js';

export interface BlockReading {
  readonly fields: Fields;
  /** Why the block is not valid YAML. Its keys were then read one by one. */
  readonly fault?: Diagnostic;
}

/** A scalar's text. Undefined for a missing key, an empty value, `null`, `~`, a list or a map. */
export function textField(fields: Fields, key: string): string | undefined {
  return scalarText(fields[key]);
}

/** A list, or one comma-separated string. */
export function listField(fields: Fields, key: string): string[] {
  const value = fields[key];
  const items: unknown[] = Array.isArray(value) ? value : (scalarText(value)?.split(',') ?? []);
  // `- BUG-1: why` is a map to YAML.
  return items.flatMap((item) => (isRecord(item) ? Object.keys(item) : (scalarText(item) ?? [])));
}

/** A whole number, also when it is typed as `90.0` or `90%`. */
export function numberField(fields: Fields, key: string): number | undefined {
  const digits = /^(\d{1,9})(?:\.0+|\s?%)?$/.exec(textField(fields, key) ?? '')?.[1];
  return digits === undefined ? undefined : Number(digits);
}

function scalarText(value: unknown): string | undefined {
  const text = typeof value === 'string' ? value.trim() : '';
  return /^(?:|~|null|Null|NULL)$/.test(text) ? undefined : text;
}
