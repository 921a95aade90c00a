import { basename, extname, join } from 'node:path';
import { LIMITS } from '../../base/limits.js';
import { headingText } from '../../formats/anchors.js';
import { isMarkdown } from '../../formats/file-kinds.js';
import type { Evidence } from '../../formats/generated/entry.js';
import { passageHash } from '../../formats/passages.js';
import { normalizeWording, splitWords } from '../../formats/quotes.js';
import { listFolder } from '../../platform/files.js';
import { git, splitOnNul } from '../../platform/git/run.js';
import type { Project } from '../../project/project.js';
import type { Entry } from '../entry.js';
import { isExport } from './export-stamp.js';
import { finderIn, type Place, placeFinder, readSource } from './places.js';

export interface Resolved {
  /** As it was given. */
  readonly entry: Entry;
  /** All its rows, as they now stand. */
  readonly evidence: Evidence[];
}

interface ResolveOptions {
  /** The files that text may have moved to. By default, all that git does not ignore. */
  readonly paths?: readonly string[];
}

// A few words can stand anywhere by chance.
const SHORTEST_FOLLOWED = 20;
const NOT_WALKED = /^(?:\.git|\.ll|node_modules|\.?venv|__pycache__|dist|build|target|vendor)$/;

/**
 * Looks for each quote where its row says, then in the rest of that file, then in other files. It gives the entries of
 * which a row has moved, is gone or is back, and writes nothing.
 */
export async function resolveEvidence(
  project: Project,
  entries: readonly Entry[],
  { paths }: ResolveOptions = {},
): Promise<Resolved[]> {
  const rows = entries.flatMap(({ evidence = [] }) => evidence.filter(isAnchored));
  const placesIn = placeFinder(project);
  const now = new Map<Evidence, Evidence>();
  const lost: Evidence[] = [];
  for (const row of rows.toSorted((one, other) => (one.path < other.path ? -1 : 1))) {
    const places = placesIn(row.path, row);
    // A file that cannot be read says nothing either way.
    if (!places) continue;
    const same = places.find((place) => hasHeading(place, row));
    const place = same ?? places[0];
    if (place && !same) now.set(row, movedTo(row, place));
    else if (place && row.state === 'unresolved') now.set(row, current(row));
    // The whole tree is searched once, when the text goes, and not on every later run.
    else if (!place && row.state !== 'unresolved') lost.push(row);
  }
  const found = await findElsewhere(project, lost, paths);
  const searched = new Set(lost);
  for (const { evidence = [] } of entries) {
    for (const row of evidence.filter((one) => searched.has(one))) {
      const place = found.get(row);
      // A copy that the entry cites already was there before, and is not where this text went.
      const isCited = evidence.some(({ path, quote }) => path === place?.path && quote === row.quote);
      now.set(row, place && !isCited ? movedTo(row, place) : { ...row, state: 'unresolved' });
    }
  }
  return entries.flatMap((entry) => {
    const { evidence = [] } = entry;
    return evidence.some((row) => now.has(row)) ? { entry, evidence: evidence.map((row) => now.get(row) ?? row) } : [];
  });
}

/** What a commit or a conversation said cannot move. */
function isAnchored(row: Evidence): row is Evidence & { path: string } {
  return !!row.path && !row.commit && normalizeWording(row.quote ?? '') !== '';
}

/** A source that read one section knows only the headings within it. */
function hasHeading({ passage }: Place, { heading = '' }: Evidence): boolean {
  return !passage || normalizeWording(headingText(passage.headings)).endsWith(normalizeWording(heading));
}

function movedTo(row: Evidence, { path, passage }: Place): Evidence {
  const { heading: _earlier, ...rest } = current(row);
  const heading = headingText(passage?.headings ?? []);
  return { ...rest, path, ...(heading && { heading }), ...(passage && { hash: passageHash(passage.text) }) };
}

function current({ state: _earlier, ...row }: Evidence): Evidence {
  return row;
}

/** Finds the files that quotes have moved to, in one pass. Of several, one with the old file's name wins. */
async function findElsewhere(
  project: Project,
  lost: readonly Evidence[],
  paths: readonly string[] | undefined,
): Promise<Map<Evidence, Place>> {
  const found = new Map<Evidence, Place>();
  const sought = lost
    .filter(({ quote = '' }) => quote.length >= SHORTEST_FOLLOWED)
    .map((row) => ({
      row,
      kind: classifyPath(row.path ?? ''),
      words: splitWords(row.quote ?? ''),
      clue: pickSearchWord(row),
    }));
  if (sought.length === 0) return found;
  const kinds = new Set(sought.map(({ kind }) => kind));
  // Files that no row cites are not worth a warning.
  const quiet = { ...project, warn: () => undefined };
  for (const path of paths ?? (await listPaths(project))) {
    const kind = classifyPath(path);
    if (!kinds.has(kind)) continue;
    const text = readSource(quiet, path) ?? '';
    // Cutting a file into words costs far more than this look, which most files fail.
    const lowered = text.toLowerCase();
    if (!sought.some(({ clue }) => lowered.includes(clue))) continue;
    // An export repeats the log, so it would keep every quote alive.
    if (isExport(text)) continue;
    const wording = normalizeWording(text);
    const words = new Set(wording.split(' '));
    const find = finderIn(path, text, wording);
    for (const { row, ...wanted } of sought) {
      if (wanted.kind !== kind || !wanted.words.every((word) => words.has(word))) continue;
      const [place] = find(row);
      if (place && (!found.has(row) || basename(path) === basename(row.path ?? ''))) found.set(row, place);
    }
  }
  return found;
}

function pickSearchWord({ quote = '' }: Evidence): string {
  const runs = quote.toLowerCase().match(/[a-z]+/g) ?? [];
  return [...runs].reduce((longest, run) => (run.length > longest.length ? run : longest), '');
}

/** Prose moves to prose and code to code, so a copy in a data file or a picture is never taken for the text. */
function classifyPath(path: string): string {
  if (isMarkdown(path) || /\.(?:txt|rst|adoc)$/i.test(path)) return 'prose';
  return /\.(?:json|jsonl|lock|map|snap|svg|png|jpe?g|gif|pdf|zip|gz|woff2?|wasm)$/i.test(path)
    ? extname(path)
    : 'code';
}

async function listPaths(project: Project): Promise<string[]> {
  if (!project.git) return walk(project.root).sort();
  const listing = await git(['ls-files', '-z', '--cached', '--others', '--exclude-standard'], { cwd: project.root });
  return [...new Set(splitOnNul(listing))].filter((path) => !path.startsWith('.ll/')).sort();
}

function walk(root: string): string[] {
  const files: string[] = [];
  const folders = [''];
  for (const folder of folders) {
    if (files.length + folders.length > LIMITS.researchFiles) break;
    for (const entry of listFolder(join(root, folder), folder || '.')) {
      if (entry.isFile()) files.push(folder + entry.name);
      else if (entry.isDirectory() && !NOT_WALKED.test(entry.name)) folders.push(`${folder}${entry.name}/`);
    }
  }
  return files;
}
