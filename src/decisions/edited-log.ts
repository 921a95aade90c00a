import { type ItemText, splitItems } from './flat/split-items.js';
import { inFragmentOrder, parseFragments } from './fragments.js';
import type { Log, StoredEntry, Tier } from './log.js';
import type { LogFile, LogFiles } from './log-files.js';
import { mergeCopies } from './merge-copies.js';

const { isUtf8 } = process.getBuiltinModule('node:buffer');

/** With an anchor, one item bears on how another reads. A lone CR or UTF-16 would upset the count of lines. */
const ENTANGLED = /[:-] &\S|\r(?!\n)|\0/;
/** A key beside `entries`, or a conflict marker. */
const OUTSIDE_THE_LIST = /^[^\s#-]/m;
const FIRST_DASH = /^ *-(?=[ \t\r\n])/;

/**
 * What `parseLog` would give once one file of a sound log is replaced, from parsing only the entries that differ.
 * An agent's edit is never in the cache. Undefined means that the whole log must be parsed.
 */
export async function parseEditedLog(
  before: { files: LogFiles; log: Log },
  file: LogFile,
  tier: StoredEntry['tier'],
): Promise<Log | undefined> {
  if (before.log.faults.length > 0) return undefined;
  const flat = before.log.stored.filter((stored) => stored.tier === 'flat');
  const fragments = before.log.stored.filter((stored) => stored.tier === 'fragment' && stored.path !== file.path);
  const old = before.files.flat?.bytes;
  const edited = tier === 'flat' ? old && (await parseEditedFlat(old, flat, file)) : parseFragments([file]);
  if (!edited) return undefined;
  const stored =
    tier === 'flat'
      ? edited.stored.concat(fragments)
      : flat.concat(fragments.concat(edited.stored).sort(inFragmentOrder));
  const { entries, conflicts } = mergeCopies(stored);
  return { entries, stored, faults: [...edited.faults, ...conflicts] };
}

/** The entries of an edited flat file, given those of the sound file before. Undefined where all of it must be parsed. */
async function parseEditedFlat(old: Buffer, known: StoredEntry[], { path, bytes }: LogFile): Promise<Tier | undefined> {
  // One character for each byte: decoding all of a large file would take longer than the rest of the work.
  const raw = old.toString('latin1');
  if (!isUtf8(old) || !isUtf8(bytes) || ENTANGLED.test(raw)) return undefined;
  const shortest = Math.min(old.length, bytes.length);
  const head = longest(shortest, (size) => old.subarray(0, size).equals(bytes.subarray(0, size)));
  const tail = longest(shortest - head, (size) => old.subarray(-size).equals(bytes.subarray(-size)));
  const starts = findOffsets(known, raw);
  const first = starts.findLastIndex((start) => start < head);
  const next = starts.findLastIndex((start) => start <= old.length - tail) + 1;
  const firstLine = known[first]?.line;
  if (firstLine === undefined) return undefined;
  const end = starts[next] ?? old.length;
  const was = old.toString('utf8', starts[first], end);
  const now = bytes.toString('utf8', starts[first], end + bytes.length - old.length);
  const items = splitReplacement(was, now)?.map(({ text, line }) => ({ text, line: line + firstLine - 1 }));
  if (!items) return undefined;
  const { parseSplitItems } = await import('./flat/parse-flat.js');
  const { stored, faults } = parseSplitItems(items, path);
  const shift = now.split('\n').length - was.split('\n').length;
  const moved = known.slice(next).map((later) => ({ ...later, line: later.line + shift }));
  return { stored: known.slice(0, first).concat(stored, moved), faults };
}

/** By bisection, the greatest size up to `limit` that fits. */
function longest(limit: number, fits: (size: number) => boolean): number {
  let [low, high] = [0, limit];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (fits(middle)) low = middle;
    else high = middle - 1;
  }
  return low;
}

function findOffsets(entries: readonly StoredEntry[], text: string): number[] {
  let offset = 0;
  let at = 1;
  return entries.map(({ line }) => {
    for (; at < line; at++) offset = text.indexOf('\n', offset) + 1;
    return offset;
  });
}

function splitReplacement(was: string, now: string): ItemText[] | undefined {
  const dash = FIRST_DASH.exec(was)?.[0];
  if (dash === undefined || FIRST_DASH.exec(now)?.[0] !== dash) return undefined;
  if (ENTANGLED.test(now) || OUTSIDE_THE_LIST.test(now)) return undefined;
  return splitItems(now.replaceAll('\r\n', '\n'))?.items;
}
