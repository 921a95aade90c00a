import { isRecord } from '../base/records.js';

/** JSON with sorted keys and no null members: the same text for the same data, however a file laid it out. */
export function canonicalJson(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(canonicalJson).join(',')}]`;
  if (!isRecord(value)) return JSON.stringify(value ?? null);
  const members = Object.keys(value)
    .filter((key) => value[key] !== undefined && value[key] !== null)
    .sort()
    .map((key) => `${JSON.stringify(key)}:${canonicalJson(value[key])}`);
  return `{${members.join(',')}}`;
}

/** True for equal plain data. Key order does not count, and an undefined member is an absent one; null is a value. */
export function sameData(a: unknown, b: unknown): boolean {
  if (Array.isArray(a) || Array.isArray(b)) {
    return (
      Array.isArray(a) && Array.isArray(b) && a.length === b.length && a.every((item, at) => sameData(item, b[at]))
    );
  }
  return isRecord(a) && isRecord(b) ? changedKeys(a, b).length === 0 : a === b;
}

/** The keys whose values differ, in the order of `after`. */
export function changedKeys(before: object, after: object): string[] {
  const old = new Map(Object.entries(before));
  const now = new Map(Object.entries(after));
  return [...new Set([...now.keys(), ...old.keys()])].filter((key) => !sameData(old.get(key), now.get(key)));
}
