import { shellWord } from '../../formats/shell.js';
import { parseTemplate, type Reference, soleReference } from './references.js';
import { lookUp, type Scope } from './scope.js';

const ESCAPES: Readonly<Record<string, string>> = { '\\': '\\\\', '\n': '\\n', '\r': '\\r', '\t': '\\t' };

/** Fills in a prompt or a field, in one pass: a value is never searched for references. Not for shell actions. */
export function interpolate(text: string, scope: Scope): string {
  return parseTemplate(text)
    .map((part) => (typeof part === 'string' ? part : printReference(part, scope)))
    .join('');
}

/** Fills in every string of a `with:` map. A string that is one reference keeps the type of its value. */
export function interpolateValue(value: Readonly<Record<string, unknown>>, scope: Scope): Record<string, unknown>;
export function interpolateValue(value: unknown, scope: Scope): unknown;
export function interpolateValue(value: unknown, scope: Scope): unknown {
  if (typeof value === 'string') {
    const sole = soleReference(value);
    return sole?.text === value && sole.mode !== 'shell' ? (lookUp(sole, scope) ?? '') : interpolate(value, scope);
  }
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map((item: unknown) => interpolateValue(item, scope));
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, interpolateValue(item, scope)]));
}

function printReference(reference: Reference, scope: Scope): string {
  const text = printValue(lookUp(reference, scope));
  return reference.mode === 'shell' ? shellWord(text) : text;
}

/** A value as Python's `str` prints it, since existing loops compare with `True` and `['a']`. Null is empty. */
export function printValue(value: unknown): string {
  return typeof value === 'string' ? value : value === null || value === undefined ? '' : represent(value);
}

function represent(value: unknown): string {
  if (value === null || value === undefined) return 'None';
  if (typeof value === 'boolean') return value ? 'True' : 'False';
  if (typeof value === 'number') return representNumber(value);
  if (typeof value !== 'object') return representText(String(value));
  if (Array.isArray(value)) return `[${value.map(represent).join(', ')}]`;
  const pairs = Object.entries(value).map(([key, item]) => `${representText(key)}: ${represent(item)}`);
  return `{${pairs.join(', ')}}`;
}

function representNumber(value: number): string {
  if (value === 0 || Math.abs(value) >= 1e-4) return String(value);
  return value.toExponential().replace(/e-(\d)$/, 'e-0$1');
}

function representText(text: string): string {
  const quote = text.includes("'") && !text.includes('"') ? '"' : "'";
  const escaped = text.replace(/(?! )[\\\p{C}\p{Z}]/gu, (character) => ESCAPES[character] ?? codeEscape(character));
  return quote + escaped.replaceAll(quote, `\\${quote}`) + quote;
}

function codeEscape(character: string): string {
  const hex = (character.codePointAt(0) ?? 0).toString(16);
  if (hex.length <= 2) return `\\x${hex.padStart(2, '0')}`;
  return hex.length <= 4 ? `\\u${hex.padStart(4, '0')}` : `\\U${hex.padStart(8, '0')}`;
}
