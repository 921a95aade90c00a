import { baseName, kindOf, withoutExtension } from '../../formats/file-kinds.js';
import { imports, isComment, moduleWord } from '../../formats/importers.js';
import type { Hit } from '../../project/sources.js';
import type { Repository } from './repository.js';
import { type DefinedSymbol, firstPerFile } from './symbols.js';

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

/** What refers to each of the files, or to the given symbols that they define. One search serves them all. */
export async function traceFiles(
  repository: Repository,
  files: readonly string[],
  symbols: readonly DefinedSymbol[],
): Promise<Link[]> {
  const terms = files.map((target) => ({ target, word: moduleWord(target), name: uniqueName(repository, target) }));
  const hits = await repository.search(terms.flatMap(({ word, name }) => [word, name]));
  const tests = repository.files.filter((path) => kindOf(path) === 'test');
  return terms.flatMap(({ target, word, name }) => {
    const link = (hit: Hit, how: Link['how'], subject = target): Link => {
      return { role: roleOf(hit, how), path: hit.path, line: hit.line, how, subject, target };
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
        .filter((path) => kindOf(target) === 'code' && testedName(path) === baseName(withoutExtension(target)))
        .map((path): Link => ({ role: 'test', path, how: 'is named after', subject: target, target })),
    ].filter(({ path }) => path !== target);
    const isRegistration = ({ role }: Link): boolean => role === 'registration';
    return [
      ...firstPerFile(links.filter((one) => !isRegistration(one))),
      ...firstPerFile(links.filter(isRegistration)),
    ];
  });
}

function roleOf({ path, text }: Hit, how: Link['how']): Link['role'] {
  const kind = kindOf(path);
  if (kind === 'test' || kind === 'doc' || kind === 'config') return kind;
  return how === 'names' || REGISTRY_FILE.test(path) || REGISTERS.test(text) ? 'registration' : 'dependent';
}

function isSource(path: string): boolean {
  return kindOf(path) === 'code' || kindOf(path) === 'test';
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
