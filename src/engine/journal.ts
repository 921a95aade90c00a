import { dirname } from 'node:path';
import { type Clock, timestamp } from '../base/clock.js';
import { errorCode, TiebreakError } from '../base/errors.js';
import { LIMITS } from '../base/limits.js';
import { type JournalRecord, journalRecordFormat } from '../formats/generated/journal-record.js';
import { fileError, readBytes } from '../platform/files.js';
import { fs } from '../platform/fs.js';

export type { JournalRecord };

type Undated<T> = T extends unknown ? Omit<T, 'at'> : never;

export interface Journal {
  /** What was there when the journal was opened. */
  readonly past: readonly JournalRecord[];
  append(record: Undated<JournalRecord>): void;
}

/** Keeps nothing; for dry runs. */
export const noJournal: Journal = { past: [], append: () => undefined };

const CHUNK_BYTES = 65_536;
const NEWLINE = 10;

/** Opens a JSONL journal for appending. The caller holds the run's lock. */
export function openJournal(path: string, clock: Clock): Journal {
  return { past: readJournal(path), append: appendToJournal(path, clock).append };
}

/** The same without reading it, so `past` is empty. */
export function appendToJournal(path: string, clock: Clock): Journal {
  const write = (action: () => void): void => {
    try {
      action();
    } catch (error) {
      throw fileError(error, 'write', path);
    }
  };
  write(() => {
    fs.mkdirSync(dirname(path), { recursive: true });
    if (fs.existsSync(path)) fs.truncateSync(path, lastLine(path).end);
  });
  return {
    past: [],
    append: (record) =>
      write(() => fs.appendFileSync(path, `${JSON.stringify({ at: timestamp(clock), ...record })}\n`)),
  };
}

/** A last line with no end was cut off by a crash, so its step counts as not done. */
export function readJournal(path: string): JournalRecord[] {
  const text = readBytes(path, { maxBytes: LIMITS.journalBytes })?.toString() ?? '';
  const lines = text.split('\n').slice(0, -1);
  return lines.map((line, index) => parseRecord(line, path, index + 1));
}

/** The same records one at a time, in constant memory. */
export function* streamJournal(path: string): Generator<JournalRecord> {
  let number = 0;
  for (const line of eachLine(path)) yield parseRecord(line, path, ++number);
}

export function lastRecord(path: string): JournalRecord | undefined {
  const { text } = lastLine(path);
  return text === undefined ? undefined : parseRecord(text, path);
}

function parseRecord(text: string, path: string, line?: number): JournalRecord {
  const record = parseOrUndefined(text);
  if (journalRecordFormat.validate(record)) return record;
  throw new TiebreakError('this journal line is damaged, or a newer Tiebreak wrote it', {
    path,
    line,
    remedy: 'Start a new run; it repeats no work that the files show as done.',
  });
}

function parseOrUndefined(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}

/** Reads in pieces. A missing file has no lines, and a line counts only once it has its end. */
function* eachLine(path: string): Generator<string> {
  const file = open(path);
  if (file === undefined) return;
  try {
    const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
    let unfinished: Buffer[] = [];
    for (let size = fs.readSync(file, buffer); size > 0; size = fs.readSync(file, buffer)) {
      const chunk = buffer.subarray(0, size);
      let start = 0;
      for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
        yield unfinished.length === 0
          ? chunk.toString('utf8', start, end)
          : Buffer.concat([...unfinished, chunk.subarray(start, end)]).toString();
        unfinished = [];
        start = end + 1;
      }
      unfinished.push(Buffer.from(chunk.subarray(start)));
    }
  } finally {
    fs.closeSync(file);
  }
}

/** `end` is the offset just past it. */
function lastLine(path: string): { text?: string; end: number } {
  const file = open(path);
  if (file === undefined) return { end: 0 };
  try {
    const end = lineStartBefore(file, fs.fstatSync(file).size);
    if (end === 0) return { end };
    const start = lineStartBefore(file, end - 1);
    return { text: readRange(file, start, end - 1).toString(), end };
  } finally {
    fs.closeSync(file);
  }
}

function lineStartBefore(file: number, offset: number): number {
  for (let end = offset; end > 0; end -= CHUNK_BYTES) {
    const start = Math.max(0, end - CHUNK_BYTES);
    const found = readRange(file, start, end).lastIndexOf(NEWLINE);
    if (found >= 0) return start + found + 1;
  }
  return 0;
}

function readRange(file: number, start: number, end: number): Buffer {
  const buffer = Buffer.allocUnsafe(end - start);
  return buffer.subarray(0, fs.readSync(file, buffer, 0, buffer.length, start));
}

function open(path: string): number | undefined {
  try {
    return fs.openSync(path, 'r');
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return undefined;
    throw fileError(error, 'read', path);
  }
}
