// What a rule's `forbid_dependency`, `forbid_import` and `forbid_code` match in files that have been read.
import { truncated } from '../../base/wording.js';
import { type Entry, pathsUnder } from '../../decisions/index.js';
import type { Import } from '../../formats/code/imports.js';
import { type Dependency, listAliases, normalizeName } from '../../formats/code/manifests.js';
import { detectLanguage, isScript, type Language } from '../../formats/code/syntax.js';
import { oneLine } from '../../formats/text.js';
import { isOtherLanguage } from './scope.js';

export interface CodeFile {
  readonly path: string;
  readonly text: string;
  readonly dependencies: Dependency[];
  /** `files` are the project's own that it resolves to. */
  readonly imports: (Import & { readonly files: readonly string[] })[];
  readonly matches: Map<Entry, readonly { text: string; line: number }[]>;
  /** Why there may be more in it than was found. */
  fault?: { readonly detail: string; readonly line?: number };
}

export interface Hit {
  readonly path: string;
  readonly line: number;
  readonly detail: string;
  /** Equal for the same hit in two versions of a file. */
  readonly key: string;
  /** The text of its line. */
  readonly source?: string;
  readonly isDependency?: boolean;
  /** Only `*` forbids it, so it is a hit only for being new. */
  readonly isNew?: boolean;
}

const EXCERPT_CHARACTERS = 120;

export function findHits(rule: Entry, files: readonly CodeFile[]): Hit[] {
  const {
    forbid_dependency: names = [],
    forbid_import: targets = [],
    forbid_code: pattern,
    paths = [],
  } = rule.check ?? {};
  const matches = files.flatMap((file) =>
    (file.matches.get(rule) ?? []).map(({ text, line }) => {
      const detail = `the code matches ${pattern}: ${truncated(oneLine(text), EXCERPT_CHARACTERS)}`;
      // Reformatting a match that was there, or editing the block that it opens, adds no violation.
      const key = text.replace(/(?<=.)(\{|:\r?\n).*/s, '').replace(/[\s'",;]/g, '');
      return { path: file.path, line, detail, key, source: readLine(file, line) };
    }),
  );
  return [...findDependencies(names, files), ...findImports(targets, paths, files), ...matches];
}

/** A file in a language without a parser matters only if it holds a name that the rule forbids. */
export function mayHideHit({ check }: Entry, { path, text }: CodeFile): boolean {
  if (!isOtherLanguage(path)) return true;
  return (check?.forbid_import ?? []).some((target) => text.includes(target.match(/\w+/g)?.at(-1) ?? ''));
}

function findDependencies(names: readonly string[], files: readonly CodeFile[]): Hit[] {
  if (names.length === 0) return [];
  const isForbidden = (dependency: Dependency, name: string): boolean => {
    if (name === '*') return !dependency.isLocal;
    const aliases = listAliases(dependency);
    const wanted = normalizeName(name, dependency.ecosystem);
    if (wanted.includes('*')) return aliases.some((alias) => matchesWildcard(wanted, alias));
    // A scope, or a Go module's path, stands for all that is under it.
    return aliases.includes(wanted) || `${aliases[0]}`.startsWith(`${wanted}/`);
  };
  return files.flatMap(({ path, dependencies }) =>
    dependencies
      .filter((dependency) => names.some((name) => isForbidden(dependency, name)))
      .map((dependency) => {
        const { name, line, ecosystem } = dependency;
        const isNew = !names.some((one) => one !== '*' && isForbidden(dependency, one));
        // Go's major versions are paths of their own, and moving to the next is still a bump.
        const key = normalizeName(ecosystem === 'go' ? name.replace(/[/.]v\d+$/, '') : name, ecosystem);
        return { path, line, detail: `it adds the dependency ${name}`, key, isDependency: true, isNew };
      }),
  );
}

function findImports(targets: readonly string[], scope: readonly string[], files: readonly CodeFile[]): Hit[] {
  if (targets.length === 0) return [];
  const imported = [...new Set(files.flatMap(({ imports }) => imports.flatMap((found) => found.files)))];
  const [allowed, forbidden] = [true, false].map((isAllowed) =>
    targets
      .filter((target) => target.startsWith('!') === isAllowed)
      .map((written) => compileTarget(written.replace(/^!/, ''), imported)),
  );
  return files.flatMap((file) => {
    const { path, imports } = file;
    const language = detectLanguage(path);
    const binding = (forbidden ?? []).filter(({ folder }) => !isInsider(path, folder, scope));
    if (!language) return [];
    return imports.flatMap((found) => {
      const { module, line } = found;
      const isAllowed = (one?: string): boolean =>
        (allowed ?? []).some((target) => (one !== undefined && target.files.has(one)) || target.names(found, language));
      const target = found.files.find(
        (one) => one !== path && binding.some(({ files }) => files.has(one)) && !isAllowed(one),
      );
      if (
        !target &&
        (!binding.some(({ names }) => names(found, language)) || [undefined, ...found.files].some(isAllowed))
      )
        return [];
      const detail = `it imports ${module}${target ? ` (${language === 'go' ? target.replace(/\/[^/]*\.go$/, '') : target})` : ''}`;
      return { path, line, detail, key: language === 'go' ? module : (target ?? module), source: readLine(file, line) };
    });
  });
}

interface Target {
  /** The folder that it stands for, if it is a plain one. */
  readonly folder: string;
  readonly files: ReadonlySet<string>;
  names(found: Import, language: Language): boolean;
}

/** A target is tried both ways: as a path of the project, and as a module's name with all that is under it. */
function compileTarget(target: string, imported: readonly string[]): Target {
  const isPlain = !/[*?{[(\\]/.test(target);
  const folder = trimFolder(target);
  const files = isPlain
    ? imported.filter((path) => path.startsWith(folder) && /^(\/|\.\w+$|$)/.test(path.slice(folder.length)))
    : pathsUnder([target], imported);
  const name = target.replace(/^node:|(\/|\.|::)\*\*$/g, '');
  const isUnder = (module: string, wanted: string, separator: string): boolean =>
    wanted.includes('*')
      ? matchesWildcard(wanted, module)
      : module.startsWith(wanted) && (module.length === wanted.length || module.startsWith(separator, wanted.length));
  return {
    folder,
    files: new Set(files),
    names({ module, members = [] }, language) {
      if (module.startsWith('.')) return false;
      if (isScript(language)) return isUnder(module.startsWith('node:') ? module.slice(5) : module, name, '/');
      // People call github.com/redis/go-redis by its repository's name.
      if (language === 'go')
        return isUnder(module, name, '/') || /^[\w-]+\.\w+\/[^/]+\/([^/]+)/.exec(module)?.[1] === name;
      const wanted = name.replaceAll('-', '_');
      if (language === 'rust') return isUnder(module, wanted, '::');
      return [module, ...members.map((member) => `${module}.${member}`)].some((one) => isUnder(one, wanted, '.'));
    },
  };
}

/** A folder's files may import each other, unless the rule is about a part of that very folder. */
function isInsider(path: string, folder: string, scope: readonly string[]): boolean {
  if (!path.startsWith(`${folder}/`)) return false;
  const parts = scope.filter((glob) => trimFolder(glob).startsWith(`${folder}/`));
  return parts.length === 0 || pathsUnder(parts, [path]).length === 0;
}

function trimFolder(glob: string): string {
  return glob.trim().replace(/^\.?\/|(\/\*\*)?\/?$/g, '');
}

/** `*` stands for any text. Searching piece by piece cannot backtrack, as a regular expression could. */
function matchesWildcard(pattern: string, text: string): boolean {
  const [first = '', ...rest] = pattern.split('*');
  const last = rest.pop() ?? '';
  let offset = text.startsWith(first) ? first.length : -1;
  for (const piece of rest) {
    const index = offset === -1 ? -1 : text.indexOf(piece, offset);
    offset = index === -1 ? -1 : index + piece.length;
  }
  return offset !== -1 && text.slice(offset).endsWith(last);
}

const lines = new WeakMap<CodeFile, string[]>();

function readLine(file: CodeFile, line: number): string | undefined {
  if (!lines.has(file)) lines.set(file, file.text.split('\n'));
  return lines.get(file)?.[line - 1]?.trim();
}
