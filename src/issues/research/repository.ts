import { join } from 'node:path';
import { LIMITS } from '../../base/limits.js';
import { baseName, classifyFile } from '../../formats/file-kinds.js';
import { listFolder } from '../../platform/files.js';
import { git, splitOnNul } from '../../platform/git/run.js';
import type { Project } from '../../project/project.js';
import { filesHolding, type Hit, hitsIn, plainFileSize, readSource, recordFolders } from '../../project/sources.js';

/** What the project's files show. Issues, `.ll/` and symbolic links are no part of it. */
export interface Repository {
  readonly files: readonly string[];
  /** False where a backlog is kept apart from its code; a name that is not found then proves nothing. */
  readonly hasCode: boolean;
  /** The files that a name may mean: the path itself, else every path that ends in it. */
  resolve(name: string): string[];
  /** Whether the name means a file or a folder. */
  hasPath(name: string): boolean;
  /** Those of the symbols that stand in code as a whole word. */
  existingSymbols(symbols: readonly string[]): Promise<Set<string>>;
  /** Where each term stands as a whole word. Ask for many at once: a call costs one git process. */
  search(terms: readonly string[]): Promise<ReadonlyMap<string, readonly Hit[]>>;
}

const opened = new WeakMap<Project, Promise<Repository>>();

const NOT_OURS = /^(\.git|node_modules|\.?venv|__pycache__|dist|build|target|vendor|\.env(\..*)?)$/;

/** Lists the files once per project, and searches for each term once. */
export function openRepository(project: Project): Promise<Repository> {
  const repository = opened.get(project) ?? load(project);
  opened.set(project, repository);
  return repository;
}

/** Call when the files may have changed, as after a landing. */
export function forgetRepository(project: Project): void {
  opened.delete(project);
}

async function load(project: Project): Promise<Repository> {
  const { files, tracked } = await listFiles(project);
  const byBaseName = new Map<string, string[]>();
  for (const path of files) {
    const namesakes = byBaseName.get(baseName(path)) ?? [];
    byBaseName.set(baseName(path), namesakes);
    namesakes.push(path);
  }
  const search = searcher(project, files, tracked);
  const resolve = (name: string): string[] => {
    const wanted = name.replace(/^\.\//, '');
    const namesakes = byBaseName.get(baseName(wanted)) ?? [];
    const matches = namesakes.includes(wanted) ? [wanted] : namesakes.filter((path) => path.endsWith(`/${wanted}`));
    return matches.filter((path) => plainFileSize(project, path) !== undefined);
  };
  return {
    files,
    hasCode: files.some((path) => classifyFile(path) === 'code'),
    resolve,
    search,
    hasPath(name) {
      const folder = `/${name.replace(/^\.\/|\/$/g, '')}/`;
      return resolve(name).length > 0 || files.some((path) => `/${path}`.includes(folder));
    },
    async existingSymbols(symbols) {
      const hits = await search(symbols);
      return new Set(symbols.filter((symbol) => hits.get(symbol)?.some(({ path }) => classifyFile(path) === 'code')));
    },
  };
}

function searcher(project: Project, files: readonly string[], tracked: boolean): Repository['search'] {
  const searchable = files.filter((path) => classifyFile(path) !== 'other');
  const known = new Map<string, readonly Hit[]>();
  return async (terms) => {
    const fresh = [...new Set(terms)].filter((term) => !known.has(term) && /^[^\0\r\n]+$/.test(term));
    if (fresh.length > 0 && searchable.length > 0) {
      const holding = tracked ? await filesHolding(project, fresh) : undefined;
      const found = new Map(fresh.map((term): [string, Hit[]] => [term, []]));
      for (const path of searchable.filter((file) => holding?.has(file) ?? true).slice(0, LIMITS.researchFiles)) {
        const content = readSource(project, path);
        for (const [term, hits] of found) hits.push(...hitsIn(path, content, term));
      }
      for (const [term, hits] of found) known.set(term, hits);
    }
    return new Map(terms.map((term) => [term, known.get(term) ?? []]));
  };
}

/** The project's tracked files. Where git tracks nothing, a bounded walk stands in for it. */
async function listFiles(project: Project): Promise<{ files: string[]; tracked: boolean }> {
  const records = recordFolders(project);
  const isRecord = (path: string): boolean => records.some((folder) => `${path}/`.startsWith(`${folder}/`));
  const tracked = project.git ? splitOnNul(await git(['ls-files', '-z'], { cwd: project.root })) : [];
  if (tracked.length === 0) return { files: walk(project.root, isRecord).sort(), tracked: false };
  // A file in a merge conflict is listed once per side.
  return { files: [...new Set(tracked)].filter((path) => !isRecord(path)), tracked: true };
}

function walk(root: string, isRecord: (path: string) => boolean): string[] {
  const files: string[] = [];
  const folders = [''];
  for (const folder of folders) {
    if (files.length + folders.length > LIMITS.researchFiles) break;
    for (const entry of listFolder(join(root, folder), folder || '.')) {
      const path = folder + entry.name;
      if (NOT_OURS.test(entry.name) || isRecord(path)) continue;
      if (entry.isDirectory()) folders.push(`${path}/`);
      else if (entry.isFile()) files.push(path);
    }
  }
  return files;
}
