import { kindOf } from '../../formats/file-kinds.js';
import type { Project } from '../../project/project.js';
import { recordFolders } from '../../project/sources.js';
import type { Issue } from '../issue.js';
import { namesIn, pathsIn } from './names.js';
import { type Plan, planOf } from './plan.js';
import { openRepository, type Repository } from './repository.js';
import { type DefinedSymbol, firstPerFile, locateSymbols } from './symbols.js';
import { type Link, traceFiles } from './trace.js';

export interface PlannedFile {
  readonly path: string;
  readonly exists: boolean;
  /** What the author listed it for; undefined when we inferred it from the prose. */
  readonly listed: 'modify' | 'create' | undefined;
}

/** What the repository shows of the things that an issue names. */
export interface Research {
  readonly repository: Repository;
  readonly plan: Plan;
  /** The named files that exist. */
  readonly found: readonly string[];
  /** The named paths that no file fits. */
  readonly missing: readonly string[];
  readonly symbols: readonly DefinedSymbol[];
  readonly planned: readonly PlannedFile[];
  /** What refers to the files that are named, planned, or define a symbol. */
  readonly links: readonly Link[];
}

export const FILES_TO_CREATE = /^(new files|files to (create|add))\b/i;
export const FILES_TO_MODIFY = /^(files to (modify|change|edit|update|touch)|(affected|changed) files|files$)/i;
export const BACKGROUND =
  /^(related|references?|see also|similar patterns|dependent files|out of scope|non-goals|prior art)/i;

export async function researchIssue(project: Project, issue: Issue): Promise<Research> {
  const located = await locate(project, issue);
  const { repository, found, planned, symbols } = located;
  const definers = symbols.flatMap(({ definitions }) => definitions.map(({ path }) => path));
  const files = [...found, ...planned.filter(({ exists }) => exists).map(({ path }) => path), ...definers];
  return { ...located, links: await traceFiles(repository, [...new Set(files)], symbols) };
}

/** The files that an issue means to change: those it lists, else those it names, else those that define its symbols. */
export async function plannedFiles(project: Project, issue: Issue): Promise<readonly PlannedFile[]> {
  return (await locate(project, issue)).planned;
}

async function locate(project: Project, issue: Issue): Promise<Omit<Research, 'links'>> {
  const repository = await openRepository(project);
  const plan = planOf(issue);
  const records = recordFolders(project);
  const isOfProject = (path: string): boolean => !records.some((folder) => path.startsWith(`${folder}/`));
  // A name that fits several files says nothing about any of them.
  const filesOf = (paths: readonly string[], listed?: PlannedFile['listed']): PlannedFile[] =>
    paths.filter(isOfProject).flatMap((name) => {
      const [path, ...others] = repository.resolve(name);
      return others.length > 0 ? [] : [{ path: path ?? name, exists: path !== undefined, listed }];
    });

  const names = namesIn(plan.lines);
  const named = firstPerFile(filesOf(names.paths));
  const found = named.filter(({ exists }) => exists).map(({ path }) => path);
  const symbols = await locateSymbols(repository, names.symbols, found);

  const toModify = filesOf(listedPaths(plan.under(FILES_TO_MODIFY)), 'modify');
  const toCreate = filesOf(listedPaths(plan.under(FILES_TO_CREATE)), 'create');
  const central = namesIn(plan.outside(BACKGROUND));
  // A bare name that fits no file is more often an output or an example than a file to write.
  const inProse = filesOf(central.paths).filter(({ path, exists }) => exists || path.includes('/'));
  const definers = symbols
    .filter(({ name }) => central.symbols.includes(name))
    .flatMap(({ definitions }) => filesOf(definitions.map(({ path }) => path)));
  const namesCode = inProse.some(({ path, exists }) => exists && kindOf(path) === 'code');
  const inferred = toModify.length > 0 ? [] : [...inProse, ...(namesCode ? [] : definers)];
  const planned = firstPerFile([...toCreate, ...toModify, ...inferred]);
  const missing = named.filter(({ exists }) => !exists).map(({ path }) => path);
  return { repository, plan, found, missing, symbols, planned };
}

/** In a list of files, the paths after the dash belong to the explanation. */
function listedPaths(lines: readonly string[]): string[] {
  const paths = lines.flatMap((line) => {
    const head = pathsIn(line.trim().split(/ [—–-] |: /, 1)[0] ?? '');
    return head.length > 0 || /^\s/.test(line) ? head : pathsIn(line).slice(0, 1);
  });
  return namesIn(paths).paths.slice();
}
