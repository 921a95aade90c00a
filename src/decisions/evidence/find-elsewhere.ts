import { basename, extname, join } from 'node:path';
import { LIMITS } from '../../base/limits.js';
import { isMarkdown } from '../../formats/file-kinds.js';
import type { Evidence } from '../../formats/generated/entry.js';
import { wordingOf, wordsOf } from '../../formats/quotes.js';
import { listFolder } from '../../platform/files.js';
import { git, splitOnNul } from '../../platform/git/run.js';
import type { Project } from '../../project/project.js';
import { isExport } from './export-stamp.js';
import { finderIn, type Place, readSource } from './places.js';

// A few words can stand anywhere by chance.
const SHORTEST_FOLLOWED = 20;
const NOT_WALKED = /^(?:\.git|\.ll|node_modules|\.?venv|__pycache__|dist|build|target|vendor)$/;

/** Finds the files that quotes have moved to, in one pass. Of several, one with the old file's name wins. */
export async function findElsewhere(
  project: Project,
  lost: readonly Evidence[],
  paths: readonly string[] | undefined,
): Promise<Map<Evidence, Place>> {
  const found = new Map<Evidence, Place>();
  const sought = lost
    .filter(({ quote = '' }) => quote.length >= SHORTEST_FOLLOWED)
    .map((row) => ({ row, kind: kindOf(row.path ?? ''), words: wordsOf(row.quote ?? ''), clue: clueOf(row) }));
  if (sought.length === 0) return found;
  const kinds = new Set(sought.map(({ kind }) => kind));
  // Files that no row cites are not worth a warning.
  const quiet = { ...project, warn: () => undefined };
  for (const path of paths ?? (await listPaths(project))) {
    const kind = kindOf(path);
    if (!kinds.has(kind)) continue;
    const text = readSource(quiet, path) ?? '';
    // Cutting a file into words costs far more than this look, which most files fail.
    const lowered = text.toLowerCase();
    if (!sought.some(({ clue }) => lowered.includes(clue))) continue;
    // An export repeats the log, so it would keep every quote alive.
    if (isExport(text)) continue;
    const wording = wordingOf(text);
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

function clueOf({ quote = '' }: Evidence): string {
  const runs = quote.toLowerCase().match(/[a-z]+/g) ?? [];
  return [...runs].reduce((longest, run) => (run.length > longest.length ? run : longest), '');
}

/** Prose moves to prose and code to code, so a copy in a data file or a picture is never taken for the text. */
function kindOf(path: string): string {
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
