import { type Document, isAlias, isMap, isNode, isScalar, isSeq, visit } from 'yaml';
import { isRecord } from '../../base/records.js';
import { type ParsedYaml, parseYamlDocument } from '../../formats/yaml.js';
import type { Entry } from '../entry.js';
import { Unquoted } from './scalars.js';

export interface Item {
  /** Plain data, with `Unquoted` for each value that had no quotes. */
  readonly data: unknown;
  readonly line: number;
  /** What the same text gave before. */
  readonly entry?: Entry;
}

type Fail = ParsedYaml['fail'];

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
  return listIn(toData(), fail).map((data, index) => ({ data, line: lineAt(offsetOf(nodes[index])) }));
}

/** Of repeated keys the last wins, as in PyYAML, but for these two that would drop whole entries unseen. */
function refuseRepeated(key: 'entries' | 'id', node: unknown, fail: Fail): void {
  const [, second] = isMap(node) ? node.items.filter((pair) => isScalar(pair.key) && pair.key.value === key) : [];
  if (!second) return;
  const remedy = key === 'id' ? 'Start each entry with a dash.' : 'Join the two lists.';
  throw fail(`the key ${key} is given twice`, offsetOf(second.key), remedy);
}

function markUnquoted(document: Document, fail: Fail): void {
  const anchors = new Set<string | undefined>();
  visit(document, (role, node) => {
    if (isAlias(node) && !anchors.has(node.source)) {
      throw fail(`not valid YAML: *${node.source} reads as an alias, and no anchor has that name`, offsetOf(node));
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

function offsetOf(node: unknown): number {
  return (isNode(node) ? node.range?.[0] : undefined) ?? 0;
}
