import { basename, resolve } from 'node:path';
import type { Diagnostic } from '../../base/diagnostics.js';
import { sha256 } from '../../base/hash.js';
import { LIMITS } from '../../base/limits.js';
import { fs } from '../../platform/fs.js';
import type { Project } from '../../project/project.js';
import type { Candidate } from '../candidate.js';
import { describeFailure, pause, type SourceResult, type Watcher } from '../mine/source-result.js';
import { decisionKey, makeTitle } from '../sources/candidates.js';
import { type Conversation, consumeLine, type Listener, type Sighting } from './conversation.js';
import { agentFolders, findHome, listRoots, listTranscripts, projectTest } from './locate.js';
import { scrubber } from './scrub.js';
import { asFields, asString, claudeCodeLine, codexLine, type Fields } from './turns.js';

const CURSORS = 'mine-transcripts';
const VERSION = 1;

export interface TranscriptScan extends Watcher {
  /** Read in place of the agents' own folders. */
  readonly transcriptsDir?: string;
  readonly dryRun: boolean;
}

const CHECKED_BYTES = 4096;

/** How far a transcript has been read, with what it gave. The two are saved as one, so no line is lost or counted twice. */
interface Cursor {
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

/** Gives all that this project's transcripts have said so far, and reads only the lines that are new. */
export async function scanTranscripts(project: Project, scan: TranscriptScan): Promise<SourceResult> {
  const roots = await listRoots(project);
  const listener = { scrub: scrubber(project, roots, findHome(project)), isInProject: projectTest(project, roots) };
  const folder = scan.transcriptsDir === undefined ? undefined : resolve(scan.transcriptsDir);
  const key = JSON.stringify([VERSION, project.root, folder]);
  // Agents delete old transcripts. Their cursors stay, so that what they said still counts.
  const cursors = new Map(project.cache.read<[string, Cursor][]>(CURSORS, key));
  const failures: Diagnostic[] = [];
  const orFail = (list: () => string[], path?: string): string[] => {
    try {
      return list();
    } catch (error) {
      failures.push(describeFailure(error, path));
      return [];
    }
  };
  const folders = folder === undefined ? orFail(() => agentFolders(project, roots)) : [folder];
  const found = folders.flatMap((one) => orFail(() => listTranscripts(one), one)).sort();
  const paths = found.filter((path) => !path.endsWith('.zst'));
  if (paths.length < found.length) {
    const message = `${found.length - paths.length} compressed transcript(s) were not read`;
    project.warn({ message, remedy: 'Unpack them with zstd into a folder, and give it as --transcripts-dir.' });
  }

  for (const [done, path] of paths.entries()) {
    await pause(scan, { stage: 'transcripts', done, total: paths.length });
    try {
      const known = cursors.get(path);
      const cursor = await advance(path, known, listener);
      cursors.set(path, cursor);
      const { damage } = cursor;
      if (damage && damage.count === cursor.lines) {
        failures.push({ path, message: 'no line is JSON', remedy: 'Transcripts are JSON Lines in UTF-8.' });
      } else if (damage && damage.count !== known?.damage?.count) {
        project.warn({ path, line: damage.line, message: `skipped ${damage.count} line(s) that are not JSON` });
      }
    } catch (error) {
      failures.push(describeFailure(error, path));
    }
  }
  if (!scan.dryRun) project.cache.write(CURSORS, key, [...cursors]);
  const sightings = [...cursors.values()].flatMap(({ conversation }) => conversation.sightings);
  return { source: 'session', candidates: toCandidates(sightings), failures };
}

/** One candidate for each thing said, in the words of the first time that it came with a reason. */
function toCandidates(sightings: readonly Sighting[]): Candidate[] {
  const order = ({ at = '', decision, rationale }: Sighting): string => `${at} ${decision} ${rationale}`;
  const groups = new Map<string, [Sighting, ...Sighting[]]>();
  for (const sighting of sightings.toSorted((a, b) => Number(order(a) > order(b)) - Number(order(a) < order(b)))) {
    const key = decisionKey(sighting.decision.toLowerCase().replace(/^please |['’`]|[.!]+$/g, ''));
    const group = groups.get(key);
    if (group) group.push(sighting);
    else groups.set(key, [sighting]);
  }
  return [...groups].map(([key, group]) => {
    const { kind, decision, rationale, alternatives, at } = group.find((one) => one.rationale !== '') ?? group[0];
    return {
      ...{ source: 'session', key, title: makeTitle(decision), decision, rationale, alternatives, timestamp: at },
      ...{ files: [], labels: [kind], repeats: countConversations(group), span: { text: `${decision}\n${rationale}` } },
    };
  });
}

/** A forked conversation copies its parent's lines with their times, and a copy is no repeat. */
function countConversations(group: readonly Sighting[]): number {
  const originals = new Map(group.map(({ at, conversation }) => [at ?? conversation, conversation]));
  return new Set(originals.values()).size;
}

/** Reads what was added since `known`, which is left as it is. */
async function advance(path: string, known: Cursor | undefined, listener: Listener): Promise<Cursor> {
  const holds = known !== undefined && known.check === checksum(path, known.offset);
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
    consumeLine(
      cursor.conversation,
      'payload' in record ? codexLine(record) : claudeCodeLine(record),
      sightingTime(record),
      listener,
    );
    cursor.isForeign = record.type === 'session_meta' && !cursor.conversation.isHere;
    if (cursor.isForeign) break;
  }
  return { ...cursor, check: checksum(path, cursor.offset) };
}

function parse(text: string): Fields | undefined {
  try {
    return asFields(JSON.parse(text));
  } catch {
    return undefined;
  }
}

function sightingTime(record: Fields): string | undefined {
  const time = new Date(asString(record.timestamp) ?? Number.NaN);
  return Number.isNaN(time.getTime()) ? undefined : time.toISOString();
}

function checksum(path: string, offset: number): string {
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
