import type { Log } from '../../decisions/index.js';
import { activeEntries } from '../../decisions/index.js';
import { classifyFile } from '../../formats/file-kinds.js';
import { imports, moduleWord } from '../../formats/importers.js';
import type { Project } from '../../project/project.js';
import { filesHolding, readSource } from '../../project/sources.js';
import { listClaims } from '../governing.js';
import { coChanged } from '../history/history.js';
import { readHistory } from '../history/read-history.js';
import type { Subject } from './rank.js';

/** A change to more files than this reaches everything in one hop. */
const MOST_WIDENED = 200;
const MOST_IMPORTERS = 500;
const PARTNERS_PER_FILE = 5;
const MAY_IMPORT =
  /^.{0,300}\b(?:import|from|require\w*|use|using|mod|include|source|load|alias)\b.{0,400}$|^[ \t]*(?:\w+ )?"[\w./-]+"$/gm;

/** Files, with those one import or co-change away and the history that tells how fresh an entry is. */
export async function findSurroundings(
  project: Project,
  log: Pick<Log, 'entries'>,
  files: readonly string[],
): Promise<Subject> {
  const named = new Set(
    activeEntries(log)
      .flatMap(listClaims)
      .map(({ pattern }) => pattern.replace(/^\.\//, '')),
  );
  if (named.size === 0) return { files };
  const history = await readHistory(project);
  const seeds = files.slice(0, MOST_WIDENED);
  const own = new Set(files);
  // A neighbour counts only for an entry that names that very file, so no other needs to be read.
  const candidates = new Set([...named].filter((path) => history.tracked.has(path) && !own.has(path)));
  if (candidates.size === 0) return { files, history, warn: project.warn };
  const partners = seeds.flatMap((path) => coChanged(history, path).slice(0, PARTNERS_PER_FILE));
  const near = [...(await importNeighbours(project, seeds, candidates)), ...partners.map(({ path }) => path)];
  const neighbours = [...new Set(near)].filter((path) => candidates.has(path)).sort();
  return { files, neighbours, history, warn: project.warn };
}

/** The candidates that the files import, and those that import them. */
async function importNeighbours(
  project: Project,
  files: readonly string[],
  candidates: ReadonlySet<string>,
): Promise<string[]> {
  const sources = files.filter(isSource);
  const [theirs, ours] = [byWord([...candidates]), byWord(files)];
  const imported = sources.flatMap((path) => importedBy(project, path, theirs));
  const readable = [...candidates].filter(isSource);
  const words = [...ours.keys()].filter((word) => /^[^\n]+$/.test(word));
  if (words.length === 0) return imported;
  const holding = readable.length > MOST_IMPORTERS ? await filesHolding(project, words) : undefined;
  const suspects = readable.filter((path) => holding?.has(path) ?? true).slice(0, MOST_IMPORTERS);
  return [...imported, ...suspects.filter((path) => importedBy(project, path, ours).length > 0)];
}

function importedBy(project: Project, path: string, targets: ReadonlyMap<string, readonly string[]>): string[] {
  return (readSource(project, path).match(MAY_IMPORT) ?? []).flatMap((text) => {
    const pieces = [/[\p{L}\d_.-]+/gu, /[\p{L}\d_-]+/gu].flatMap((pattern) => text.match(pattern) ?? []);
    const words = new Set([...pieces, ...pieces.map((piece) => piece.replace(/\.\w+$/, ''))]);
    return [...words].flatMap((word) => targets.get(word) ?? []).filter((target) => imports({ path, text }, target));
  });
}

function byWord(paths: readonly string[]): Map<string, string[]> {
  const groups = new Map<string, string[]>();
  for (const path of paths) groups.set(moduleWord(path), [...(groups.get(moduleWord(path)) ?? []), path]);
  return groups;
}

function isSource(path: string): boolean {
  return classifyFile(path) === 'code' || classifyFile(path) === 'test';
}
