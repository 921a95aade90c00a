import { kindOf } from '../../formats/file-kinds.js';
import { isComment } from '../../formats/importers.js';
import type { Hit } from '../../project/sources.js';
import { isCompound } from './names.js';
import type { Repository } from './repository.js';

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
    const everywhere = firstPerFile(all.filter((hit) => kindOf(hit.path) === 'code' && defines(hit.text, name)));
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
  const kind = kindOf(path);
  if ((kind === 'code' || kind === 'test') && isComment(text)) return false;
  if (isCompound(name) || (kind !== 'doc' && /^[A-Z]/.test(name))) return true;
  return text.includes(`${name}(`) || text.includes(`\`${name}\``);
}
