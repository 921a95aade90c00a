import { resolve } from 'node:path';
import type { Diagnostic } from '../../base/diagnostics.js';
import type { Project } from '../../project/project.js';
import type { Candidate } from '../candidate.js';
import { failureOf, type Harvest, pause, type Watcher } from '../mine/harvest.js';
import { keyOf, titleOf } from '../sources/sentences.js';
import type { Sighting } from './conversation.js';
import { advance, type Cursor } from './cursor.js';
import { agentFolders, homeOf, projectTest, rootsOf, transcriptsIn } from './locate.js';
import { scrubber } from './scrub.js';

const CURSORS = 'mine-transcripts';
const VERSION = 1;

export interface TranscriptScan extends Watcher {
  /** Read in place of the agents' own folders. */
  readonly transcriptsDir?: string;
  readonly dryRun: boolean;
}

/** Gives all that this project's transcripts have said so far, and reads only the lines that are new. */
export async function scanTranscripts(project: Project, scan: TranscriptScan): Promise<Harvest> {
  const roots = await rootsOf(project);
  const listener = { scrub: scrubber(project, roots, homeOf(project)), isInProject: projectTest(project, roots) };
  const folder = scan.transcriptsDir === undefined ? undefined : resolve(scan.transcriptsDir);
  const key = JSON.stringify([VERSION, project.root, folder]);
  // Agents delete old transcripts. Their cursors stay, so that what they said still counts.
  const cursors = new Map(project.cache.read<[string, Cursor][]>(CURSORS, key));
  const failures: Diagnostic[] = [];
  const orFail = (list: () => string[], path?: string): string[] => {
    try {
      return list();
    } catch (error) {
      failures.push(failureOf(error, path));
      return [];
    }
  };
  const folders = folder === undefined ? orFail(() => agentFolders(project, roots)) : [folder];
  const found = folders.flatMap((one) => orFail(() => transcriptsIn(one), one)).sort();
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
      failures.push(failureOf(error, path));
    }
  }
  if (!scan.dryRun) project.cache.write(CURSORS, key, [...cursors]);
  const sightings = [...cursors.values()].flatMap(({ conversation }) => conversation.sightings);
  return { source: 'session', candidates: candidatesOf(sightings), failures };
}

/** One candidate for each thing said, in the words of the first time that it came with a reason. */
function candidatesOf(sightings: readonly Sighting[]): Candidate[] {
  const order = ({ at = '', decision, rationale }: Sighting): string => `${at} ${decision} ${rationale}`;
  const groups = new Map<string, [Sighting, ...Sighting[]]>();
  for (const sighting of sightings.toSorted((a, b) => Number(order(a) > order(b)) - Number(order(a) < order(b)))) {
    const key = keyOf(sighting.decision.toLowerCase().replace(/^please |['’`]|[.!]+$/g, ''));
    const group = groups.get(key);
    if (group) group.push(sighting);
    else groups.set(key, [sighting]);
  }
  return [...groups].map(([key, group]) => {
    const { kind, decision, rationale, alternatives, at } = group.find((one) => one.rationale !== '') ?? group[0];
    return {
      ...{ source: 'session', key, title: titleOf(decision), decision, rationale, alternatives, timestamp: at },
      ...{ files: [], labels: [kind], repeats: conversationsIn(group), span: { text: `${decision}\n${rationale}` } },
    };
  });
}

/** A forked conversation copies its parent's lines with their times, and a copy is no repeat. */
function conversationsIn(group: readonly Sighting[]): number {
  const originals = new Map(group.map(({ at, conversation }) => [at ?? conversation, conversation]));
  return new Set(originals.values()).size;
}
