import { baseName, classifyFile, withoutExtension } from '../../formats/file-kinds.js';
import { imports, isComment, moduleWord } from '../../formats/importers.js';
import type { Hit } from '../../project/sources.js';
import { isCompound } from './names.js';
import type { Repository } from './repository.js';

/** A file that a change to another may reach. */
export interface Link {
  readonly role: 'dependent' | 'registration' | 'test' | 'doc' | 'config';
  readonly path: string;
  readonly line?: number;
  readonly how: 'imports' | 'uses' | 'names' | 'is named after';
  /** The file or symbol that it refers to. */
  readonly subject: string;
  /** The changed file that it leads to. */
  readonly target: string;
}

const REGISTERS =
  /regist(er|ry)|\b(add_?(command|route|parser|handler|plugin)|include_router|__all__)|\.(use|route|command)\(|^\s*export\s.*\sfrom\s/i;
const REGISTRY_FILE = /(^|\/)(registry|routes|urls|plugins|__init__)\.\w+$/;

export interface DefinedSymbol {
  readonly name: string;
  readonly definitions: readonly Hit[];
  /** Its first use in each other file: code, tests, docs and config. */
  readonly uses: readonly Hit[];
}

const MOST_DEFINITIONS = 3;
const DECLARES =
  /\b(function\*?|class|interface|type|enum|struct|trait|module|def|fn|fun|func( \([^)]*\))?)\s+(self\.)?$/;
const TOP_LEVEL_VALUE = /^((export|pub) )?(const|let|var|val|static) $/;
const NOT_A_SIGNATURE = /\b(if|while|for|switch|return|await|new|else|with|match|yield|throw)\b/;

/** What refers to each of the files, or to the given symbols that they define. One search serves them all. */
export async function traceFiles(
  repository: Repository,
  files: readonly string[],
  symbols: readonly DefinedSymbol[],
): Promise<Link[]> {
  const terms = files.map((target) => ({ target, word: moduleWord(target), name: uniqueName(repository, target) }));
  const hits = await repository.search(terms.flatMap(({ word, name }) => [word, name]));
  const tests = repository.files.filter((path) => classifyFile(path) === 'test');
  return terms.flatMap(({ target, word, name }) => {
    const link = (hit: Hit, how: Link['how'], subject = target): Link => {
      return { role: classifyHit(hit, how), path: hit.path, line: hit.line, how, subject, target };
    };
    const byWord = hits.get(word) ?? [];
    const links = [
      ...symbols
        .filter(({ definitions }) => definitions.some(({ path }) => path === target))
        .flatMap((symbol) => symbol.uses.map((hit) => link(hit, 'uses', symbol.name))),
      ...byWord.filter((hit) => isSource(hit.path) && imports(hit, target)).map((hit) => link(hit, 'imports')),
      ...(hits.get(name) ?? []).filter(isMention).map((hit) => link(hit, 'names')),
      ...byWord.filter((hit) => namesDottedModule(hit, target)).map((hit) => link(hit, 'names')),
      ...tests
        .filter((path) => classifyFile(target) === 'code' && testedName(path) === baseName(withoutExtension(target)))
        .map((path): Link => ({ role: 'test', path, how: 'is named after', subject: target, target })),
    ].filter(({ path }) => path !== target);
    const isRegistration = ({ role }: Link): boolean => role === 'registration';
    return [
      ...firstPerFile(links.filter((one) => !isRegistration(one))),
      ...firstPerFile(links.filter(isRegistration)),
    ];
  });
}

function classifyHit({ path, text }: Hit, how: Link['how']): Link['role'] {
  const kind = classifyFile(path);
  if (kind === 'test' || kind === 'doc' || kind === 'config') return kind;
  return how === 'names' || REGISTRY_FILE.test(path) || REGISTERS.test(text) ? 'registration' : 'dependent';
}

function isSource(path: string): boolean {
  return classifyFile(path) === 'code' || classifyFile(path) === 'test';
}

/** In code, imports are judged by where they lead, and comments do not count. */
function isMention({ path, text }: Hit): boolean {
  return !isSource(path) || !(isComment(text) || /\b(import|from|require|include|mock)\b/.test(text));
}

/** As in an entry point: `tool = "app.cli:main"`. */
function namesDottedModule({ path, text }: Hit, target: string): boolean {
  if (isSource(path) || !target.endsWith('.py') || !target.includes('/')) return false;
  return text.includes(withoutExtension(target).split('/').slice(-2).join('.'));
}

/** The shortest end of a path that means no other file. */
function uniqueName(repository: Repository, path: string): string {
  const parts = path.split('/');
  const ends = parts.map((_, index) => parts.slice(-index - 1).join('/'));
  return ends.find((end) => repository.resolve(end).join() === path) ?? path;
}

function testedName(path: string): string {
  return baseName(withoutExtension(path)).replace(/^test_|[._-](test|spec)$|Tests?$/, '');
}

/** The symbols that the project's code defines. Of namesakes, those in the files that the issue names are meant. */
export async function locateSymbols(
  repository: Repository,
  names: readonly string[],
  namedFiles: readonly string[],
): Promise<DefinedSymbol[]> {
  if (!repository.hasCode) return [];
  const hits = await repository.search(names);
  return names.flatMap((name) => {
    const all = hits.get(name) ?? [];
    const everywhere = firstPerFile(all.filter((hit) => classifyFile(hit.path) === 'code' && defines(hit.text, name)));
    const inNamed = everywhere.filter(({ path }) => namedFiles.includes(path));
    // A plain word may as well be a parameter in the files named as a function far from them.
    const isLocal = inNamed.length > 0 || (namedFiles.length > 0 && /^[a-z]+$/.test(name));
    const definitions = isLocal ? inNamed : everywhere;
    if (definitions.length === 0 || definitions.length > MOST_DEFINITIONS) return [];
    const definers = new Set(everywhere.map(({ path }) => path));
    const uses = all.filter((hit) => !definers.has(hit.path) && refersTo(hit, name));
    // A call says more than the import above it.
    const calls = uses.filter(({ text }) => text.includes(`${name}(`));
    return [{ name, definitions, uses: firstPerFile([...calls, ...uses]) }];
  });
}

export function firstPerFile<T extends { readonly path: string }>(items: readonly T[]): T[] {
  const seen = new Set<string>();
  return items.filter(({ path }) => !seen.has(path) && seen.add(path));
}

function defines(text: string, name: string): boolean {
  const at = text.search(new RegExp(`(?<![\\w$])${name.replaceAll('$', '\\$')}(?![\\w$])`));
  if (at === -1 || isComment(text) || /^\s*(import|from)\b|\b(require|import)\(|\bfrom ['"]/.test(text)) return false;
  const [before, after] = [text.slice(0, at), text.slice(at + name.length)];
  if (DECLARES.test(before) || TOP_LEVEL_VALUE.test(before)) return true;
  if (/^((module\.)?exports\.)?$/.test(before) && /^\s*(:[^=]+)?=(?!=)/.test(after)) return true;
  // A method, or a function in a language that has no keyword for one.
  return /^[\w\s<>[\]*&:,]*$/.test(before) && !NOT_A_SIGNATURE.test(before) && /^\([^()]*\)[^=;()]*\{/.test(after);
}

function refersTo({ path, text }: Hit, name: string): boolean {
  const kind = classifyFile(path);
  if ((kind === 'code' || kind === 'test') && isComment(text)) return false;
  if (isCompound(name) || (kind !== 'doc' && /^[A-Z]/.test(name))) return true;
  return text.includes(`${name}(`) || text.includes(`\`${name}\``);
}
