import { basename } from 'node:path';
import { sha256 } from '../../base/hash.js';
import { LIMITS } from '../../base/limits.js';
import { fs } from '../../platform/fs.js';
import { claudeCodeLine } from './claude-code.js';
import { codexLine } from './codex.js';
import { type Conversation, hear, type Listener } from './conversation.js';
import { type Fields, fieldsOf, stringOf } from './turn.js';

const CHECKED_BYTES = 4096;

/** How far a transcript has been read, with what it gave. The two are saved as one, so no line is lost or counted twice. */
export interface Cursor {
  offset: number;
  /** A hash of the bytes before the offset, which tells a file that grew from one that was replaced. */
  check: string;
  lines: number;
  /** The number of the first line that is not JSON, and how many there are. */
  damage?: { line: number; count: number };
  /** A Codex conversation that began in another project is read no further. */
  isForeign?: boolean;
  readonly conversation: Conversation;
}

const CHUNK_BYTES = 1 << 20;
const NEWLINE = 10;

interface RawLine {
  /** Undefined for a line over the limit, which is an image or a tool's output. */
  readonly text: string | undefined;
  /** The offset of the next line. */
  readonly end: number;
  /** False for a last line with no newline, which the agent may still be writing. */
  readonly isWhole: boolean;
}

/** Reads what was added since `known`, which is left as it is. */
export async function advance(path: string, known: Cursor | undefined, listener: Listener): Promise<Cursor> {
  const holds = known !== undefined && known.check === checkOf(path, known.offset);
  if (holds && (known.isForeign || fs.statSync(path).size === known.offset)) return known;
  const conversation = { id: basename(path), commands: [], sightings: [] };
  const cursor: Cursor = holds ? structuredClone(known) : { offset: 0, check: '', lines: 0, conversation };
  for await (const { text, end, isWhole } of linesFrom(path, cursor.offset)) {
    const record = text ? parse(text) : {};
    if (!isWhole && !(text && record)) break;
    cursor.offset = end;
    if (isWhole) cursor.lines += 1;
    if (!record) {
      cursor.damage = { line: cursor.damage?.line ?? cursor.lines, count: (cursor.damage?.count ?? 0) + 1 };
      continue;
    }
    hear(
      cursor.conversation,
      'payload' in record ? codexLine(record) : claudeCodeLine(record),
      timeOf(record),
      listener,
    );
    cursor.isForeign = record.type === 'session_meta' && !cursor.conversation.isHere;
    if (cursor.isForeign) break;
  }
  return { ...cursor, check: checkOf(path, cursor.offset) };
}

function parse(text: string): Fields | undefined {
  try {
    return fieldsOf(JSON.parse(text));
  } catch {
    return undefined;
  }
}

function timeOf(record: Fields): string | undefined {
  const time = new Date(stringOf(record.timestamp) ?? Number.NaN);
  return Number.isNaN(time.getTime()) ? undefined : time.toISOString();
}

function checkOf(path: string, offset: number): string {
  const bytes = Buffer.alloc(Math.min(offset, CHECKED_BYTES));
  const file = fs.openSync(path, 'r');
  try {
    return sha256(bytes.subarray(0, fs.readSync(file, bytes, 0, bytes.length, offset - bytes.length)));
  } finally {
    fs.closeSync(file);
  }
}

/** The lines from a byte offset on, holding one at a time in memory. */
async function* linesFrom(path: string, start: number): AsyncGenerator<RawLine> {
  let parts: Buffer[] = [];
  let [lineStart, end] = [start, start];
  const fits = (): boolean => end - lineStart <= LIMITS.transcriptLineBytes;
  const take = (isWhole: boolean): RawLine => {
    const text = fits() ? Buffer.concat(parts).toString().trim() : undefined;
    [parts, lineStart] = [[], end];
    return { text, end, isWhole };
  };
  for await (const chunk of fs.createReadStream(path, { start, highWaterMark: CHUNK_BYTES }) as AsyncIterable<Buffer>) {
    for (let at = 0; at < chunk.length; ) {
      const newline = chunk.indexOf(NEWLINE, at);
      const stop = newline === -1 ? chunk.length : newline + 1;
      end += stop - at;
      if (fits()) parts.push(chunk.subarray(at, stop));
      at = stop;
      if (newline !== -1) yield take(true);
    }
  }
  if (end > lineStart) yield take(false);
}
