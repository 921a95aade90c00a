import { isMap } from 'yaml';
import { TiebreakError } from '../../base/errors.js';
import { isRecord } from '../../base/records.js';
import { detectLineEnd } from '../../formats/text.js';
import { changedKeys, sameData } from '../compare.js';
import type { Entry } from '../entry.js';
import { type FlatText, layoutError, rewriteFlat } from '../flat/edit-flat.js';
import { parseFlat } from '../flat/parse-flat.js';
import { applySplices, commentsIn, insertLines, parsable, topNode } from '../flat/source.js';
import { itemRanges, splitItems } from '../flat/split-items.js';
import { collectFault } from '../log-files.js';
import { mergeCopies } from '../merge-copies.js';
import { markConflict } from './markers.js';
import { type MergedEntries, mergeEntries, type Sides } from './merge-entries.js';

interface Version extends FlatText {
  readonly entries: readonly Entry[];
}

interface MergedFlat extends Omit<MergedEntries, 'entries'> {
  /** With conflict markers around each clash. */
  readonly text: string;
}

/**
 * Merges versions of the flat file by entry id. `draft` is a merge by lines, if there is one: it brings both sides'
 * layout, and its entries are corrected. Throws if a side cannot be read.
 */
export function mergeFlat(path: string, sides: Sides<string>, draft?: string): MergedFlat {
  const ours = readSide(path, sides.ours, 'our');
  const theirs = readSide(path, sides.theirs, 'their');
  // A base that git made up from two ancestors can itself hold markers.
  const base = readIfSound(path, sides.base);
  const { entries, clashes, restored } = mergeEntries({
    base: base?.entries,
    ours: ours.entries,
    theirs: theirs.entries,
  });
  const ids = new Set(entries.map(({ id }) => id));
  const start = readIfSound(path, draft);
  let merged = holding(start?.entries.every(({ id }) => ids.has(id)) ? start : ours, entries);
  const text = addNewComments(theirs, base?.text ?? '', merged);
  if (text !== merged.text) merged = confirmed(path, text, merged.entries);
  requireOtherKeys(theirs, base?.text ?? '', text);
  if (clashes.length === 0) return { text, clashes, restored };
  const theirWay = holding(
    merged,
    clashes.map((clash) => clash.theirs),
  );
  return { text: withMarkers(text, theirWay.text), clashes, restored };
}

function read(path: string, text: string): Version {
  const { stored, faults } = parseFlat({ path, bytes: Buffer.from(text) });
  const { entries, conflicts } = mergeCopies(stored);
  const fault = faults[0] ?? conflicts[0];
  if (fault) throw new TiebreakError(fault.message, fault);
  return { path, text, stored, entries };
}

function readSide(path: string, text: string, whose: 'our' | 'their'): Version {
  try {
    return read(path, text);
  } catch (error) {
    if (!(error instanceof TiebreakError)) throw error;
    const { message, line = 1, remedy } = error.diagnostic;
    throw new TiebreakError(`${whose} side of the merge, at its line ${line}: ${message}`, { path, remedy });
  }
}

function readIfSound(path: string, text: string | undefined): Version | undefined {
  return text === undefined ? undefined : collectFault([], () => read(path, text));
}

function holding(version: Version, wanted: readonly Entry[]): Version {
  const { text, entries } = rewriteFlat(version, wanted);
  return text === version.text ? version : confirmed(version.path, text, entries);
}

function confirmed(path: string, text: string, entries: readonly Entry[]): Version {
  const version = readIfSound(path, text);
  if (!version || !sameData(version.entries, entries)) throw layoutError(path);
  return version;
}

/** Whole entries stand between the markers, so that keeping either side keeps its seal and history together. */
function withMarkers(ours: string, theirs: string): string {
  const [own, other] = [itemRanges(parsable(ours)), itemRanges(parsable(theirs))];
  if (!own || !other) return markConflict(ours, theirs);
  const splices = own.flatMap(({ start, end }, index) => {
    const [left, right] = [ours.slice(start, end), theirs.slice(other[index]?.start, other[index]?.end)];
    return left === right ? [] : [{ start, end, text: markConflict(left, right) }];
  });
  // The items bring their own line ends.
  return applySplices(ours, splices, '\n');
}

// What a flat file holds besides its entries: comments, and keys next to `entries:`.
/** Adds the comments that are new in `side` and missing from `merged`, each above the entry that it went with. */
function addNewComments(side: FlatText, base: string, merged: FlatText): string {
  const known = new Set([base, merged.text].flatMap((text) => commentsIn(parsable(text)).map((found) => found.text)));
  const source = parsable(side.text);
  const missing = new Map(commentsIn(source).flatMap(({ offset, text }) => (known.has(text) ? [] : [[offset, text]])));
  if (missing.size === 0) return merged.text;
  const [from, to] = [entryOffsets(side), entryOffsets(merged)];
  const ids = [...from.keys()];
  const offsets = [...from.values()];
  const trivia = /(?:\s+|#[^\n]*|-(?=\s))/y;
  let next = 0;
  const splices = [...missing].map(([offset, text]) => {
    while ((offsets[next] ?? Number.POSITIVE_INFINITY) <= offset) next++;
    const isAlone = source.slice(source.lastIndexOf('\n', offset) + 1, offset).trim() === '';
    let content = offset;
    for (trivia.lastIndex = offset; trivia.test(source); ) content = trivia.lastIndex;
    const introduces = next === 0 || (isAlone && content >= (offsets[next] ?? source.length));
    const at = to.get(ids[introduces ? next : next - 1] ?? '') ?? merged.text.length;
    return insertLines(parsable(merged.text), at, 0, [text]);
  });
  return applySplices(merged.text, splices, detectLineEnd(merged.text));
}

/** Where the first line of each entry starts. */
function entryOffsets({ text, stored }: FlatText): Map<string, number> {
  const starts = [0, ...Array.from(parsable(text).matchAll(/\n/g), ({ index }) => index + 1)];
  return new Map(stored.map(({ entry, line }) => [entry.id, starts[line - 1] ?? 0]));
}

/** Throws if `merged` lacks a change that `side` made to a key next to `entries:`. */
function requireOtherKeys(side: FlatText, base: string, merged: string): void {
  const wanted = otherKeys(side.text, side.path);
  const lacking = changedKeys(otherKeys(merged, side.path), wanted);
  const lost = changedKeys(otherKeys(base, side.path), wanted).find((key) => lacking.includes(key));
  if (lost === undefined) return;
  throw new TiebreakError(`the two sides of the merge disagree on the top-level key \`${lost}\``, {
    path: side.path,
    remedy: 'Resolve that part by hand; `tiebreak decisions compact` resolves the entries.',
  });
}

function otherKeys(text: string, path: string): object {
  const lines = text.replace(/\r\n?/g, '\n');
  const top = topNode(splitItems(lines)?.frame ?? lines, path);
  const data: unknown = isMap(top) ? top.toJSON() : undefined;
  return isRecord(data) ? { ...data, entries: undefined } : {};
}
