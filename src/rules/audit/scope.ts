// Which files a rule is about, and the ways in which it could come to be about none without anyone noticing.
import { rememberRecent } from '../../base/remember.js';
import { coupledPaths, type Entry, pathsUnder } from '../../decisions/index.js';
import { isManifest } from '../../formats/code/manifests.js';
import { detectLanguage } from '../../formats/code/syntax.js';
import { once } from '../../formats/code/tree.js';
import { listPaths } from './changes.js';
import type { Case, Problem } from './verdict.js';

type Scoped = Pick<Case, 'changes' | 'reach'>;

const known = new WeakMap<Scoped, Map<string, string[]>>();

/** The changed paths that a rule's check applies to. A file that is renamed out of them is still among them. */
export function pathsInScope({ check }: Pick<Entry, 'check'>, given: Scoped): string[] {
  const globs = listGlobs(check?.paths);
  const byGlobs = known.get(given) ?? new Map<string, string[]>();
  known.set(given, byGlobs);
  const found = byGlobs.get(globs.join('\0')) ?? findInScope(globs, given);
  byGlobs.set(globs.join('\0'), found);
  return found;
}

function findInScope(globs: readonly string[], { changes, reach }: Scoped): string[] {
  const paths = listPaths(changes.files).filter((path) => reach(path, globs));
  const inside = new Set(globs.length === 0 ? paths : pathsUnder(globs, paths));
  for (const { path, from } of changes.files) if (from !== undefined && inside.has(from)) inside.add(path);
  return [...inside];
}

/** After such a move the rule would never see the file again, so somebody has to look. */
export function findEscapes(rule: Entry, bound: readonly string[], { changes }: Scoped): Problem[] {
  const globs = listGlobs(rule.check?.paths);
  const moved = changes.files.filter(
    ({ path, from }) => from !== undefined && bound.includes(from) && bound.includes(path),
  );
  const stays = new Set(moved.length === 0 || globs.length === 0 ? bound : pathsUnder(globs, bound));
  return moved
    .filter(({ path, from = '' }) => !stays.has(path) && (!readsCode(rule) || isReadBy(rule, from)))
    .map(({ path, from }) => ({
      level: 'warning',
      path,
      isDoubt: true,
      detail: `it moves from ${from} out of the rule's paths, so later changes to it will not be checked`,
    }));
}

/** Says why an entry checks less than it claims: one of its globs matches none of the project's files. */
export function createIdleGlobFinder(files: readonly string[]): (entry: Entry) => string | undefined {
  const sources = once(() => files.filter(detectLanguage));
  const manifests = once(() => files.filter(isManifest));
  const isMatched = rememberRecent(1000, (glob) => hasMatch([glob], files));
  return (entry) => {
    const { if_changed: trigger = '', check: { paths, forbid_import: targets = [], forbid_code: pattern } = {} } =
      entry;
    if (entry.type === 'coupling') {
      return isMatched(trigger) || coupledPaths(trigger, files).length > 0 ? undefined : `no file matches ${trigger}`;
    }
    const globs = listGlobs(paths);
    // Only a target that cannot be a package's name is surely meant as a path.
    const imported = targets.filter((target) =>
      /^\.\/|^(?!\w+\/\*$)[\w-]+\/(.*\/)?\*|^(src|lib|app|internal|pkg|packages)\//.test(target),
    );
    const idle =
      globs.find((glob) => !isMatched(glob)) ?? imported.find((glob) => !isMatched(glob) && !isMatched(`${glob}.*`));
    if (idle !== undefined) return `no file matches ${idle}`;
    if (!readsCode(entry) || globs.length === 0) return undefined;
    const lacks = (wanted: unknown, paths: () => string[]): boolean => Boolean(wanted) && !hasMatch(globs, paths());
    if (lacks(entry.check?.forbid_dependency, manifests)) return `no manifest is under ${globs.join(', ')}`;
    const isCode = targets.length > 0 || pattern !== undefined;
    return lacks(isCode, sources) ? `no source file in a known language is under ${globs.join(', ')}` : undefined;
  };
}

/** Most globs start with a plain folder, and then the first path in it settles the matter. */
function hasMatch(globs: readonly string[], paths: readonly string[]): boolean {
  const near = globs.flatMap((glob) => {
    const start = /^[\w./-]*/.exec(glob)?.[0] ?? '';
    return paths.find((path) => path.startsWith(start)) ?? [];
  });
  return pathsUnder(globs, near).length > 0 || pathsUnder(globs, paths).length > 0;
}

export function readsCode({ type, check }: Entry): boolean {
  return type === 'rule' && (check?.forbid_dependency ?? check?.forbid_import ?? check?.forbid_code) !== undefined;
}

/** Source in these languages has no parser here, but may hold a forbidden import all the same. */
export function isOtherLanguage(path: string): boolean {
  return /\.(kt|scala|groovy|rb|php|cs|swift|dart|exs?|astro|ipynb)$/.test(path);
}

export function isReadBy({ check = {} }: Entry, path: string): boolean {
  if (detectLanguage(path) && (check.forbid_import ?? check.forbid_code) !== undefined) return true;
  return (
    (check.forbid_import !== undefined && isOtherLanguage(path)) ||
    (check.forbid_dependency !== undefined && isManifest(path))
  );
}

function listGlobs(globs: readonly string[] = []): string[] {
  return globs.filter((glob) => glob.trim() !== '');
}
