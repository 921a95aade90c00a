import type { Diagnostic } from '../../base/diagnostics.js';
import { sha256 } from '../../base/hash.js';
import { isRecord } from '../../base/records.js';
import { refuseConflictMarkers } from '../../formats/text.js';
import { decodeText } from '../../formats/utf8.js';
import type { Entry } from '../entry.js';
import type { StoredEntry, Tier } from '../log.js';
import { collectFault, type LogFile } from '../log-files.js';
import { type Item, parseItems, toTier } from './parse-items.js';
import { type ItemText, splitItems } from './split-items.js';

// Prose may match too, which only makes a group larger than it need be.
const ANCHOR_OR_ALIAS = /(?<![\w&*])[&*][^\s,[\]{}]+/g;

/** The entries of the flat file, in file order. A broken item is a fault, and hides none of the others. */
export function parseFlat({ path, bytes }: LogFile, known?: KnownItems): Tier {
  const faults: Diagnostic[] = [];
  return (
    collectFault(faults, () => parseText(decodeFlat(bytes, path), path, known)) ?? {
      stored: [],
      faults,
    }
  );
}

/** The entries of some items of a flat file that has no anchors. */
export function parseSplitItems(items: readonly ItemText[], path: string): Tier {
  const syntaxFaults: Diagnostic[] = [];
  const { stored, faults } = toTier(oneByOne(items, path, syntaxFaults), path);
  return { stored, faults: [...syntaxFaults, ...faults] };
}

function decodeFlat(bytes: Buffer, path: string): string {
  const text = decodeText(bytes, path).replace(/\r\n?/g, '\n');
  refuseConflictMarkers(text, path, 'Resolve the conflict, or have `tiebreak decisions compact` do it by entry id.');
  return text;
}

/** Entries that were read before, by the hash of their item. Without anchors, the same text is the same entry. */
export type KnownItems = ReadonlyMap<string, Entry | undefined>;

const ANCHOR = /[:-] &\S/;

/** For each entry of a flat file, the hash of its item. None if one item can bear on how another reads. */
export function hashItems({ path, bytes }: LogFile, stored: readonly StoredEntry[]): string[] {
  const text = stored.length > 0 ? decodeFlat(bytes, path) : '';
  const items = ANCHOR.test(text) ? undefined : splitItems(text)?.items;
  if (!items) return [];
  const byLine = new Map(items.map((item) => [item.line, hashItem(item)]));
  return stored.map(({ line, repeated }) => (repeated ? '' : (byLine.get(line) ?? '')));
}

function hashItem({ text }: ItemText): string {
  return sha256(text).slice(0, 24);
}

function parseText(text: string, path: string, known?: KnownItems): Tier {
  const split = splitItems(text);
  if (!split) {
    const items = splitJsonItems(text);
    return items ? parseSplitItems(items, path) : toTier(parseItems(text, path), path);
  }
  const frameFaults: Diagnostic[] = [];
  collectFault(frameFaults, () => parseItems(split.frame, path));
  const syntaxFaults = frameFaults.map((fault) => ({ ...fault, line: split.lineInFile(fault.line ?? 1) }));
  const linked = ANCHOR.test(text) ? readLinkedItems(split.items, path) : undefined;
  const tier = toTier(oneByOne(split.items, path, syntaxFaults, linked, known), path);
  if (syntaxFaults.length === 0) return tier;
  // An alias may point at an anchor outside the list.
  const whole = linked && /[&*]/.test(split.frame) ? collectFault([], () => parseItems(text, path)) : undefined;
  return whole ? toTier(whole, path) : { stored: tier.stored, faults: [...syntaxFaults, ...tier.faults] };
}

function* oneByOne(
  items: readonly ItemText[],
  path: string,
  faults: Diagnostic[],
  linked?: ReadonlyMap<ItemText, Item>,
  known?: KnownItems,
): Generator<Item> {
  for (const item of items) {
    const { text, line } = item;
    const entry = known?.get(hashItem(item));
    const read = entry
      ? { data: entry, entry }
      : (linked?.get(item) ?? collectFault(faults, () => parseItems(text, path, line))?.[0]);
    if (read?.data !== undefined) yield { ...read, line };
  }
}

/** Cuts a file that is one JSON list of maps into lists of one, for the reason that `splitItems` gives. */
function splitJsonItems(text: string): ItemText[] | undefined {
  if (!text.trimStart().startsWith('[') || !isListOfMaps(text)) return undefined;
  const items: ItemText[] = [];
  let [depth, line, isQuoted] = [0, 1, false];
  let start = { at: 0, line };
  for (let at = 0; at < text.length; at++) {
    const sign = text[at];
    if (sign === '\\') at++;
    else if (sign === '"') isQuoted = !isQuoted;
    else if (sign === '\n') line++;
    else if (isQuoted) continue;
    else if (sign === '{' && depth++ === 0) start = { at, line };
    else if (sign === '}' && --depth === 0) items.push({ text: `[${text.slice(start.at, at + 1)}]`, line: start.line });
  }
  return items;
}

function isListOfMaps(text: string): boolean {
  try {
    const list: unknown[] = JSON.parse(text);
    return list.every(isRecord);
  } catch {
    return false;
  }
}

/**
 * The data of the items that share an anchor with another. Each group of them is parsed as one document, so that an
 * alias does not cost the memory of parsing the whole file. A group that cannot be parsed is left out.
 */
function readLinkedItems(items: readonly ItemText[], path: string): Map<ItemText, Item> {
  const data = new Map<ItemText, Item>();
  for (const group of groupByAnchor(items)) {
    const parsed = collectFault([], () => parseItems(group.map(({ text }) => text).join(''), path));
    for (const [at, read] of parsed?.length === group.length ? parsed.entries() : []) {
      const item = group[at];
      // Lines were counted within the group.
      if (item) data.set(item, { ...read, repeated: read.repeated && { ...read.repeated, line: item.line } });
    }
  }
  return data;
}

function* groupByAnchor(items: readonly ItemText[]): Generator<ItemText[]> {
  const marksIn = ({ text }: ItemText): string[] => text.match(ANCHOR_OR_ALIAS) ?? [];
  const users = new Map<string, ItemText[]>();
  for (const item of items) {
    for (const mark of marksIn(item)) {
      if (mark.startsWith('&') && !users.has(mark.slice(1))) users.set(mark.slice(1), []);
      users.get(mark.slice(1))?.push(item);
    }
  }
  for (const first of users.values()) {
    const group = new Set(first);
    for (const item of group) {
      for (const mark of marksIn(item)) {
        for (const other of users.get(mark.slice(1)) ?? []) group.add(other);
        users.delete(mark.slice(1));
      }
    }
    if (group.size > 1) yield [...group].sort((one, other) => one.line - other.line);
  }
}
