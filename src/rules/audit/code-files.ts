// Reads from changed files what the rules ask of them. No syntax tree is kept, since a thousand take 100 MB.
import { TiebreakError } from '../../base/errors.js';
import { LIMITS } from '../../base/limits.js';
import type { Entry } from '../../decisions/index.js';
import { guessScriptImports, type Import, readImports } from '../../formats/code/imports.js';
import { isManifest, readDependencies } from '../../formats/code/manifests.js';
import type { CodePattern } from '../../formats/code/patterns.js';
import type { Resolver } from '../../formats/code/resolve.js';
import { detectLanguage, findSyntaxError, isScript, parseFile } from '../../formats/code/syntax.js';
import { BrokenPattern } from '../../formats/pattern.js';
import { type CodeFile, findHits } from './code-hits.js';

export interface Search {
  readonly rule: Entry;
  readonly pattern: CodePattern | undefined;
}

interface Request {
  readonly path: string;
  readonly text: string;
  readonly searches: readonly Search[];
  /** True when none of its imports can be forbidden. */
  readonly isCleared?: boolean;
}

type GetResolver = () => Promise<Resolver>;

export async function readCodeFile(request: Request, getResolver: GetResolver): Promise<CodeFile> {
  const { path, text, searches } = request;
  const file = startFile(request);
  if (asksFor(request, 'forbid_dependency')) {
    file.dependencies.push(...(await readDependencies(path, text).catch((error) => noteFault(file, error))));
  }
  const wantsImports = asksFor(request, 'forbid_import') && !request.isCleared;
  const source = wantsImports || asksFor(request, 'forbid_code') ? await parseFile(path, text) : undefined;
  if (!source) {
    if (!isManifest(path)) file.fault = { detail: 'the file was not checked, since its language has no parser' };
    return file;
  }
  const line = findSyntaxError(source);
  if (line) file.fault = { line, detail: 'the file could not be parsed here, so it was not checked in full' };
  for (const { rule, pattern } of searches) if (pattern) file.matches.set(rule, await pattern.find(source));
  return wantsImports ? addImports(file, readImports(source), getResolver) : file;
}

/**
 * Parsing is nearly all the cost of a large change. There, a file whose text cannot hold a violation is cleared
 * without it: it lacks a word of each pattern, and nothing in it that might be an import is a forbidden one.
 */
export async function dropHarmless(
  requests: readonly Request[],
  getResolver: GetResolver,
): Promise<readonly Request[]> {
  if (requests.length <= LIMITS.alwaysParsedFiles) return requests;
  const cleared = new Set<string>();
  const guesses = new Map<Search, CodeFile[]>();
  for (const request of requests) {
    const { path, text, searches } = request;
    const language = detectLanguage(path);
    const wantsImports = asksFor(request, 'forbid_import');
    if (!language || isManifest(path) || (wantsImports && !isScript(language))) continue;
    const guess = await addImports(startFile(request), wantsImports ? guessScriptImports(text) : [], getResolver);
    if (!guess.fault) cleared.add(path);
    for (const search of searches) if (!guesses.get(search)?.push(guess)) guesses.set(search, [guess]);
  }
  try {
    for (const [{ rule }, files] of guesses) for (const { path } of findHits(rule, files)) cleared.delete(path);
  } catch (error) {
    // The check proper reports it.
    if (error instanceof BrokenPattern) return requests;
    throw error;
  }
  return requests.flatMap((request) => {
    if (!cleared.has(request.path)) return request;
    return request.searches.some(({ pattern }) => pattern?.mayMatch(request.text))
      ? { ...request, isCleared: true }
      : [];
  });
}

function startFile({ path, text }: Request): CodeFile {
  return { path, text, dependencies: [], imports: [], matches: new Map() };
}

function asksFor({ searches }: Request, kind: keyof NonNullable<Entry['check']>): boolean {
  return searches.some(({ rule }) => rule.check?.[kind] !== undefined);
}

async function addImports(file: CodeFile, imports: readonly Import[], getResolver: GetResolver): Promise<CodeFile> {
  const resolve = imports.length > 0 ? await getResolver() : undefined;
  for (const found of imports) {
    const files = await resolve?.(file.path, found).catch((error) => noteFault(file, error));
    file.imports.push({ module: found.module, members: found.members, line: found.line, files: files ?? [] });
  }
  return file;
}

function noteFault(file: CodeFile, error: unknown): never[] {
  if (!(error instanceof TiebreakError)) throw error;
  const { path = file.path, line, message } = error.diagnostic;
  file.fault =
    path === file.path
      ? { line, detail: `the file was not checked: ${message}` }
      : { detail: `its imports could not be resolved: ${path}: ${message}` };
  return [];
}
