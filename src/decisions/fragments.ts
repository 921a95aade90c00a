import type { Diagnostic } from '../base/diagnostics.js';
import { TiebreakError } from '../base/errors.js';
import { LIMITS } from '../base/limits.js';
import { formatJson, parseJson } from '../formats/json.js';
import { detectLineEnd, lineAt } from '../formats/text.js';
import { decodeLeniently, decodeText, encodeText } from '../formats/utf8.js';
import type { Entry } from './entry.js';
import type { StoredEntry, Tier } from './log.js';
import { collectFault, type LogFile } from './log-files.js';
import { toEntry } from './to-entry.js';

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

/** The entries of fragment files, by timestamp as text, then by order within that second, then by file name. */
export function parseFragments(files: readonly LogFile[]): Tier {
  const stored: StoredEntry[] = [];
  const faults: Diagnostic[] = [];
  for (const { path, bytes } of files) {
    collectFault(faults, () => {
      const text = decodeText(bytes, path);
      const entry = toEntry(parseJson(text, path), { path });
      const repeated = findRepeatedKey(text);
      stored.push({ entry, tier: 'fragment', path, line: 1, ...(repeated && { repeated }) });
    });
  }
  return { stored: stored.sort(inFragmentOrder), faults };
}

/** In valid JSON. `JSON.parse` keeps the last of two equal keys, and says nothing. */
function findRepeatedKey(json: string): StoredEntry['repeated'] {
  const open: Set<string>[] = [];
  for (const { 0: token, 1: quoted = '', 2: colon, index } of json.matchAll(
    /("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?|[{}]/g,
  )) {
    if (token === '{') open.push(new Set());
    else if (token === '}') open.pop();
    else if (colon) {
      const key: string = quoted.includes('\\') ? JSON.parse(quoted) : quoted.slice(1, -1);
      if (open.at(-1)?.has(key)) return { key, line: lineAt(json, index) };
      open.at(-1)?.add(key);
    }
  }
  return undefined;
}

export function inFragmentOrder(a: StoredEntry, b: StoredEntry): number {
  return (
    compare(a.entry.timestamp, b.entry.timestamp) ||
    (a.entry.sequence ?? 0) - (b.entry.sequence ?? 0) ||
    compare(a.path, b.path)
  );
}

function compare(a: string, b: string): number {
  return Number(a > b) - Number(a < b);
}

/** An entry as a fragment. One that replaces `earlier` keeps its byte-order mark, line ends, indentation and long integers. */
export function fragmentBytes(entry: Entry, earlier: Buffer = Buffer.alloc(0)): Buffer {
  const text = decodeLeniently(earlier);
  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const exact = new Map(longIntegers(text).map((digits) => [JSON.stringify(Number(digits)), digits]));
  const json =
    exact.size > 0 ? formatJson(entry).replace(STRING_OR_NUMBER, (t) => exact.get(t) ?? t) : formatJson(entry);
  const laidOut = `${json}\n`.replace(/\n( *)/g, (_, indent) => detectLineEnd(text) + unit.repeat(indent.length / 2));
  const bytes = encodeText(laidOut, earlier);
  if (bytes.length > LIMITS.fragmentBytes) {
    throw new TiebreakError(`the entry has ${bytes.length} bytes, over the limit of ${LIMITS.fragmentBytes}`, {
      remedy: 'Shorten it.',
    });
  }
  return bytes;
}

/** The integers in a JSON text that Python holds exactly and JavaScript does not. */
export function longIntegers(json: string): string[] {
  const tokens = /\d{16}/.test(json) ? (json.match(STRING_OR_NUMBER) ?? []) : [];
  return tokens.filter((token) => /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token)));
}
