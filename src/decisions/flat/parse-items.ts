import { type Document, isAlias, isMap, isNode, isPair, isScalar, isSeq, type Scalar, visit } from 'yaml';
import type { Diagnostic } from '../../base/diagnostics.js';
import { LIMITS } from '../../base/limits.js';
import { isRecord } from '../../base/records.js';
import { nestingError } from '../../formats/nesting.js';
import { type ParsedYaml, parseYamlDocument } from '../../formats/yaml.js';
import type { Entry } from '../entry.js';
import type { StoredEntry, Tier } from '../log.js';
import { collectFault } from '../log-files.js';
import { entryShape, type Shape, shapeOfItems, shapeOfKey, toEntry } from '../to-entry.js';

export interface Item {
  /** Plain data, with `Unquoted` for each value that had no quotes. */
  readonly data: unknown;
  readonly line: number;
  /** What the same text gave before. */
  readonly entry?: Entry;
  readonly repeated?: StoredEntry['repeated'];
}

type Fail = ParsedYaml['fail'];

/** A scalar without quotes. YAML 1.1 and 1.2 disagree on what it is, so that waits until its key is known. */
class Unquoted {
  constructor(readonly text: string) {}

  isNull(): boolean {
    return /^(?:~|null|Null|NULL|)$/.test(this.text);
  }
}

/** The items of the list of entries in the flat file, or in a part of it that starts at `firstLine`. */
export function parseItems(text: string, path: string, firstLine = 1): Item[] {
  const { document, lineAt, fail, toData } = parseYamlDocument(
    text,
    { path, firstLine },
    { schema: 'failsafe', merge: true, resolveKnownTags: false },
  );
  const list = isMap(document.contents) ? document.contents.get('entries', true) : document.contents;
  const nodes = isSeq(list) ? list.items : [];
  refuseRepeated('entries', document.contents, fail);
  for (const node of nodes) refuseRepeated('id', node, fail);
  markUnquoted(document, fail);
  return listIn(toData(), fail).map((data, index) => {
    const key = findRepeatedKey(nodes[index]);
    const repeated = key && { key: String(key.value), line: lineAt(nodeOffset(key)) };
    return { data, line: lineAt(nodeOffset(nodes[index])), repeated };
  });
}

function findRepeatedKey(node: unknown): Scalar | undefined {
  const seen = new Set<unknown>();
  for (const item of isMap(node) || isSeq(node) ? node.items : []) {
    const [key, value] = isPair(item) ? [item.key, item.value] : [undefined, item];
    // Each `<<` merges another map in.
    if (isScalar(key) && key.source !== '<<' && seen.size === seen.add(key.value).size) return key;
    const inner = findRepeatedKey(value);
    if (inner) return inner;
  }
  return undefined;
}

/** Of repeated keys the last wins, as in PyYAML, but for these two that would drop whole entries unseen. */
function refuseRepeated(key: 'entries' | 'id', node: unknown, fail: Fail): void {
  const [, second] = isMap(node) ? node.items.filter((pair) => isScalar(pair.key) && pair.key.value === key) : [];
  if (!second) return;
  const remedy = key === 'id' ? 'Start each entry with a dash.' : 'Join the two lists.';
  throw fail(`the key ${key} is given twice`, nodeOffset(second.key), remedy);
}

function markUnquoted(document: Document, fail: Fail): void {
  const anchors = new Set<string | undefined>();
  visit(document, (role, node) => {
    if (isAlias(node) && !anchors.has(node.source)) {
      throw fail(`not valid YAML: *${node.source} reads as an alias, and no anchor has that name`, nodeOffset(node));
    }
    if (isNode(node)) anchors.add(node.anchor);
    // The package joins such text a character at a time, which takes thirty times the memory of a copy.
    if (isScalar(node) && node.type === 'QUOTE_DOUBLE') node.value = JSON.parse(JSON.stringify(node.value));
    if (role !== 'key' && isScalar(node) && node.type === 'PLAIN' && !node.tag?.endsWith(':str')) {
      node.value = new Unquoted(node.source ?? '');
    }
  });
}

function listIn(top: unknown, fail: Fail): unknown[] {
  if (top === null || (top instanceof Unquoted && top.isNull())) return [];
  if (Array.isArray(top)) return top;
  const remedy = 'Write a list of entries, bare or under `entries:`; an empty one is `[]`.';
  if (!isRecord(top) || top instanceof Unquoted) throw fail('the top level is not a list of entries', 0, remedy);
  if (Array.isArray(top.entries)) return top.entries;
  if ('entries' in top) throw fail('`entries` is not a list', 0, remedy);
  // A map of settings alone is an empty log. Anything more may be entries under a wrong name.
  const isSetting = (value: unknown): boolean =>
    value instanceof Unquoted ? !value.isNull() : typeof value === 'string';
  const suspect = Object.keys(top).find((key) => key === 'id' || !isSetting(top[key]));
  if (suspect === undefined) return [];
  throw fail(`the top level has the key \`${suspect}\` but no \`entries\``, 0, remedy);
}

function nodeOffset(node: unknown): number {
  return (isNode(node) ? node.range?.[0] : undefined) ?? 0;
}

/** Gives each unquoted scalar of an entry its type: text wherever the schema wants text, else what it looks like. */
function withTypes(data: unknown, place: { path: string; line: number }): unknown {
  const typed = (value: unknown, shape: Shape, depth: number): unknown => {
    if (value instanceof Unquoted) return value.isNull() ? null : scalar(value.text, shape?.type);
    // An alias can make a value hold itself.
    if (depth > LIMITS.nestingDepth) throw nestingError(place, 'the entry');
    if (Array.isArray(value)) return value.map((item) => typed(item, shapeOfItems(shape), depth + 1));
    if (!isRecord(value)) return value;
    return Object.fromEntries(
      Object.entries(value).map(([key, inner]) => [key, typed(inner, shapeOfKey(shape, key), depth + 1)]),
    );
  };
  return typed(data, entryShape, 0);
}

/** Outside text keys it follows PyYAML, except that dates, `0123`, `1:30` and `1_000` stay as they were typed. */
function scalar(text: string, wanted: unknown): unknown {
  if (wanted === 'string' || (Array.isArray(wanted) && wanted.includes('string'))) return text;
  if (/^(?:true|True|TRUE|yes|Yes|YES|on|On|ON)$/.test(text)) return true;
  if (/^(?:false|False|FALSE|no|No|NO|off|Off|OFF)$/.test(text)) return false;
  const number = Number(text);
  if (/^[-+]?(?:0|[1-9]\d*)$/.test(text)) return Number.isSafeInteger(number) ? number : text;
  const isNumber = wanted === 'number' || /^(?:[-+]?\d+\.\d*|\.\d+)(?:[eE][-+]\d+)?$/.test(text);
  return isNumber && Number.isFinite(number) ? number : text;
}

/** Makes entries of the flat file's items. One that breaks the schema is a fault instead. */
export function toTier(items: Iterable<Item>, path: string): Tier {
  const stored: StoredEntry[] = [];
  const faults: Diagnostic[] = [];
  for (const { data, line, entry: known, repeated } of items) {
    const entry = known ?? collectFault(faults, () => toEntry(withTypes(data, { path, line }), { path, line }));
    if (entry) stored.push({ entry, tier: 'flat', path, line, ...(repeated && { repeated }) });
  }
  return { stored, faults };
}
