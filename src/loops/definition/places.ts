// Each map and list of a loop remembers where its entries were written, through every merge.
import { isRecord, ownValue } from '../../base/records.js';
import type { LoopFile } from './find-loop.js';

export type Fields = Record<string, unknown>;
export type Keys = readonly (string | number)[];

export interface Place {
  readonly file: LoopFile;
  readonly line: number;
  /** A scalar as it was typed: `no` or `1.10`, where the value is false or 1.1. */
  readonly typed?: string;
  /** The file's text from the key to the end of a scalar value. */
  readonly source?: string;
}

const PLACES = new WeakMap<object, Map<string, Place>>();

export function findPlace(holder: object, key: string | number): Place | undefined {
  return PLACES.get(holder)?.get(String(key));
}

export function put(holder: object, key: string | number, value: unknown, place: Place | undefined): void {
  Reflect.set(holder, key, value);
  if (place) PLACES.set(holder, (PLACES.get(holder) ?? new Map<string, Place>()).set(String(key), place));
}

/** The place of the deepest of these keys that the data has. */
export function placeAt(data: unknown, [key, ...rest]: Keys): Place | undefined {
  if (key === undefined || typeof data !== 'object' || data === null) return undefined;
  return placeAt(Reflect.get(data, key), rest) ?? findPlace(data, key);
}

export function only(fields: Fields, keep: (key: string) => boolean): Fields {
  const kept: Fields = {};
  for (const key of Object.keys(fields).filter(keep)) put(kept, key, fields[key], findPlace(fields, key));
  return kept;
}

export function without(fields: Fields, ...keys: string[]): Fields {
  return only(fields, (key) => !keys.includes(key));
}

/** Maps merge, and anything else replaces. Neither side is changed. */
export function merged(under: Fields, over: Fields): Fields {
  const result = without(under);
  for (const [key, value] of Object.entries(over)) {
    const old = ownValue(result, key);
    put(result, key, isRecord(old) && isRecord(value) ? merged(old, value) : value, findPlace(over, key));
  }
  return result;
}

export function mapAt(fields: Fields, key: string): Fields {
  const value = ownValue(fields, key);
  return isRecord(value) ? value : {};
}
