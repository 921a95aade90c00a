import { classifyFile } from '../../formats/file-kinds.js';
import type { Project } from '../../project/project.js';
import { recordFolders } from '../../project/sources.js';
import type { Issue } from '../issue.js';
import { findQuestions } from '../questions/find-questions.js';
import { getPage } from '../questions/page.js';
import { namesIn, pathsIn } from './names.js';
import { openRepository, type Repository } from './repository.js';
import { type DefinedSymbol, firstPerFile, type Link, locateSymbols, traceFiles } from './trace.js';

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

/** What an issue's author wants done. Our own text, code blocks, footers and options that lost are blank. */
export interface Plan {
  readonly lines: readonly string[];
  /** The lines under every heading that fits, without the headings. */
  under(heading: RegExp): string[];
  /** The lines under no heading that fits. */
  outside(heading: RegExp): string[];
}

const ABOUT_THE_ISSUE = /^(session log|status|labels|confidence check notes|resolution)$/i;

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
  const plan = readPlan(issue);
  const records = recordFolders(project);
  const isOfProject = (path: string): boolean => !records.some((folder) => path.startsWith(`${folder}/`));
  // A name that fits several files says nothing about any of them.
  const filesByRole = (paths: readonly string[], listed?: PlannedFile['listed']): PlannedFile[] =>
    paths.filter(isOfProject).flatMap((name) => {
      const [path, ...others] = repository.resolve(name);
      return others.length > 0 ? [] : [{ path: path ?? name, exists: path !== undefined, listed }];
    });

  const names = namesIn(plan.lines);
  const named = firstPerFile(filesByRole(names.paths));
  const found = named.filter(({ exists }) => exists).map(({ path }) => path);
  const symbols = await locateSymbols(repository, names.symbols, found);

  const toModify = filesByRole(listedPaths(plan.under(FILES_TO_MODIFY)), 'modify');
  const toCreate = filesByRole(listedPaths(plan.under(FILES_TO_CREATE)), 'create');
  const central = namesIn(plan.outside(BACKGROUND));
  // A bare name that fits no file is more often an output or an example than a file to write.
  const inProse = filesByRole(central.paths).filter(({ path, exists }) => exists || path.includes('/'));
  const definers = symbols
    .filter(({ name }) => central.symbols.includes(name))
    .flatMap(({ definitions }) => filesByRole(definitions.map(({ path }) => path)));
  const namesCode = inProse.some(({ path, exists }) => exists && classifyFile(path) === 'code');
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

export function readPlan({ text, title }: Pick<Issue, 'text' | 'title'>): Plan {
  const { prose, headings } = getPage(text);
  const blank = (source: readonly string[], heading: RegExp): string[] => {
    const kept = [...source];
    for (const { text, level, start, end } of headings) if (level > 1 && heading.test(text)) kept.fill('', start, end);
    return kept;
  };
  const body = blank(prose, ABOUT_THE_ISSUE);
  for (const { answered, options } of findQuestions(text)) {
    for (const { label, start, end } of options) if (answered && answered.label !== label) body.fill('', start, end);
  }
  return {
    lines: [title, ...body],
    under: (heading) =>
      headings
        .filter(({ text, level }) => level > 1 && heading.test(text))
        .flatMap(({ start, end }) => body.slice(start + 1, end))
        .filter((line) => !line.startsWith('#')),
    outside: (heading) => [title, ...blank(body, heading)],
  };
}
