import { TiebreakError } from '../base/errors.js';
import { isRecord } from '../base/records.js';
import { entryFormat } from '../formats/generated/entry.js';
import { nestingError, nestsTooDeeply } from '../formats/nesting.js';
import { schemaFaults } from '../formats/schema.js';
import type { Entry, EntryType } from './entry.js';

type Fields = Record<string, unknown>;

// The keys that little-loops writes, in its order, each with its default if it has one.
const LEADING: Fields = { id: undefined, type: 'rule', timestamp: '', category: '', labels: [], rationale: '' };
const BY_TYPE: Record<EntryType, Fields> = {
  rule: { rule: '', enforcement: 'advisory', supersedes: undefined, issue: undefined },
  decision: { rule: '', scope: 'issue', alternatives_rejected: undefined, issue: undefined, outcome: undefined },
  exception: { rule_ref: '', issue: '', alternatives_rejected: undefined },
  coupling: {
    if_changed: '',
    then_check: [],
    tier: 'soft',
    enforcement: 'advisory',
    archetype: undefined,
    supersedes: undefined,
    issue: undefined,
  },
};
const TRAILING: Fields = { source_session_id: undefined, source_issue_id: undefined };
const LAYOUTS = new Map<unknown, [string, unknown][]>(
  Object.entries(BY_TYPE).map(([type, own]) => [type, Object.entries({ ...LEADING, ...own, ...TRAILING })]),
);

/** The part of the schema that describes one value; undefined under an unknown key. */
export type Shape = Record<string, unknown> | undefined;

export const entryShape = entryFormat.schema();

export const knownKeys: ReadonlySet<string> = new Set(Object.keys(member(entryShape, 'properties') ?? {}));

/** Makes an entry of parsed data: defaults filled in, keys in written order, unknown keys kept, schema checked. */
export function toEntry(data: unknown, place: { path?: string; line?: number } = {}): Entry {
  const fail = (cause: string): TiebreakError =>
    new TiebreakError(cause, { ...place, remedy: 'Correct it to match schemas/entry.schema.json.' });
  if (!isRecord(data)) throw fail(`an entry must be a map of keys, not ${describeType(data)}`);
  if (nestsTooDeeply(data)) throw nestingError(place, 'the entry');
  const entry = laidOut(tidied(data));
  if (entryFormat.validate(entry)) return entry;
  const causes = schemaFaults(entryFormat, entry)
    .slice(0, 5)
    .map((cause) => cause.replace(/must match pattern "[^"]*"/, 'must be a date or time like 2026-01-02T03:04:05Z'));
  throw fail(`${typeof data.id === 'string' && data.id ? `entry ${data.id}: ` : ''}${causes.join('; ')}`);
}

const ANY_CASE = new Set(['type', 'enforcement', 'tier', 'status']);

/** A known key left blank is absent, except `selected`, where null is an answer. */
function tidied(data: Fields): Map<string, unknown> {
  const fields = new Map<string, unknown>();
  for (const [key, value] of Object.entries(data)) {
    if (value === undefined || (value === null && knownKeys.has(key) && key !== 'selected')) continue;
    fields.set(key, typeof value === 'string' && ANY_CASE.has(key) ? value.trim().toLowerCase() : value);
  }
  const outcome = fields.get('outcome');
  if (isRecord(outcome) && outcome.notes === null) {
    const { notes: _blank, ...rest } = outcome;
    fields.set('outcome', rest);
  }
  return fields;
}

function laidOut(fields: Map<string, unknown>): Fields {
  const leading: Fields = {};
  for (const [key, fallback] of LAYOUTS.get(fields.get('type') ?? 'rule') ?? []) {
    const value = fields.get(key) ?? (Array.isArray(fallback) ? [] : fallback);
    if (value !== undefined) leading[key] = value;
    fields.delete(key);
  }
  return fields.size === 0 ? leading : { ...leading, ...Object.fromEntries(fields) };
}

function describeType(value: unknown): string {
  if (value === null || value === undefined) return 'nothing';
  return Array.isArray(value) ? 'a list' : `a ${typeof value}`;
}

// Look-ups in schemas/entry.schema.json, so that no code keeps a second list of its keys and their types.
export function shapeOfKey(shape: Shape, key: string): Shape {
  return followed(member(member(shape, 'properties'), key));
}

export function shapeOfItems(shape: Shape): Shape {
  return followed(member(shape, 'items'));
}

function followed(shape: Shape): Shape {
  if (typeof shape?.$ref !== 'string') return shape;
  return member(member(entryShape, 'definitions'), shape.$ref.slice('#/definitions/'.length));
}

function member(shape: Shape, key: string): Shape {
  const value = shape?.[key];
  return isRecord(value) ? value : undefined;
}
