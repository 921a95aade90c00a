// Cuts the source files into parts, at a level that fits how many there are.
import { posix } from 'node:path';
import { isManifest } from '../../formats/code/manifests.js';
import { listFolders } from '../../formats/code/tree.js';
import { classifyFile } from '../../formats/file-kinds.js';
import { addTo } from '../compile/model.js';
import type { Part, Role } from './model.js';

export interface Group extends Pick<Part, 'id' | 'kind' | 'role' | 'members'> {
  readonly paths: readonly string[];
}

/** Fewer say too little. Past the second figure a part is split only to get out of the first. */
const FEW_PARTS = 6;
const ENOUGH_PARTS = 26;
const MOST_PARTS = 36;
/** A part with more of the files than this hides too much. */
const LARGE_SHARE = 0.3;
/** So few files beside a folder's subfolders are shown one by one. */
const LOOSE_FILES = 1;
const NEARLY_ALL = 0.85;

const TESTS =
  /(^|\/)(testdata|fixtures|(test)?mocks|test_?(utils?|helpers?)|__mocks__|__fixtures__|e2e|cypress)\/|(^|\/)conftest\.py$/;
const EXAMPLES = /(^|\/)(_?examples?|samples?|demos?|playground)\//;
const TOOLING =
  /(^|\/)(\.[^/]+|scripts?|bench(es|marks?)?|docs|fuzz)\/|^(tools|build|doc|ci|hack)\/|(^|\/)(\.[^/]+|[^/]+\.config\.\w+|(setup|noxfile)\.py|build\.rs)$/;

export function findRole(path: string): Role {
  if (classifyFile(path) === 'test' || TESTS.test(path) || /(^|\/)tests?\//.test(path)) return 'tests';
  // Below `src`, such a name is the product's own: com/example, src/docs.
  const outer = path.replace(/(^|\/)src\/.*/, '$1');
  if (EXAMPLES.test(outer)) return 'examples';
  return TOOLING.test(outer) ? 'tooling' : 'code';
}

/** Whether a file lies in a folder, is that file, or lies directly in the folder of `FOLDER/*`. */
export function isWithin(path: string, opened: string): boolean {
  if (posix.basename(opened) === '*') return posix.dirname(path) === posix.dirname(opened);
  return opened === '' || path === opened || path.startsWith(`${opened}/`);
}

/** Each of `sources`, which all lie within `opened`, is in exactly one part. `paths` are all of the project's files. */
export function chooseParts(sources: readonly string[], opened: string, paths: readonly string[]): Group[] {
  const byRole = new Map<Role, string[]>();
  for (const path of sources) addTo(byRole, findRole(path), path);
  // Whoever opens the tests wants to see them as code.
  const main = (['code', 'tooling', 'examples', 'tests'] as const).find((role) => byRole.has(role));
  if (!main) return [];
  const packages = new Set(paths.filter(isManifest).map((path) => posix.dirname(path)));
  const parts = splitToFit(byRole.get(main) ?? [], opened, packages).sort((a, b) => b.paths.length - a.paths.length);
  const smaller = parts.length > MOST_PARTS ? parts.splice(MOST_PARTS - 1) : [];
  if (smaller.length > 0) {
    const [members, held] = [smaller.map(({ id }) => id).sort(), smaller.flatMap((part) => part.paths)];
    parts.push({ id: '(smaller parts)', kind: 'group', role: 'smaller', paths: held, members });
  }
  for (const [role, held] of byRole)
    if (role !== main) parts.push({ id: `(${role})`, kind: 'group', role, paths: held });
  return parts;
}

/** Opens the largest part for as long as the map is too coarse and there is room. */
function splitToFit(sources: readonly string[], opened: string, packages: ReadonlySet<string>): Group[] {
  const whole = toGroup(sources);
  let parts = split(whole, opened !== '' || sources.length <= ENOUGH_PARTS);
  for (;;) {
    const next = parts
      .toSorted((a, b) => b.paths.length - a.paths.length)
      .map((part) => ({ part, pieces: split(part, sources.length <= ENOUGH_PARTS && !isOnePackage(part)) }))
      .find(({ part, pieces }) => {
        const count = parts.length + pieces.length - 1;
        const share = part.paths.length / sources.length;
        if (pieces.length === 1 || (pieces.every(({ kind }) => kind === 'file') && parts.length >= FEW_PARTS - 2)) {
          return false;
        }
        if (parts.length < FEW_PARTS && share > 2 * LARGE_SHARE) return true;
        const holdsPackages = part.kind === 'folder' && pieces.some(({ id }) => packages.has(id));
        if (holdsPackages) return count <= MOST_PARTS;
        const isCoarse = parts.length < FEW_PARTS || (share > LARGE_SHARE && !packages.has(part.id));
        return isCoarse && count <= ENOUGH_PARTS;
      });
    if (!next) return parts;
    parts = parts.flatMap((part) => (part === next.part ? next.pieces : part));
  }
}

/** A folder's subfolders and its own files. One without subfolders stays whole, unless `intoFiles`. */
function split(part: Group, intoFiles: boolean): Group[] {
  const folder = findCommonFolder(part.paths);
  const start = folder === '' ? 0 : folder.length + 1;
  const children = new Map<string, string[]>();
  for (const path of part.paths) addTo(children, path.slice(start, Math.max(start, path.indexOf('/', start))), path);
  const loose = children.get('') ?? [];
  children.delete('');
  if (children.size === 0) return intoFiles ? loose.map(toFile) : [part];
  const files: Group = { id: posix.join(folder, '*'), kind: 'files', role: 'code', paths: loose };
  return [...[...children.values()].map(toGroup), ...(loose.length > LOOSE_FILES ? [files] : loose.map(toFile))];
}

/** Such files use each other with no import, so apart they would look unrelated. */
function isOnePackage({ paths }: Group): boolean {
  return paths.some((path) => /\.(go|java)$/.test(path));
}

function toGroup(paths: readonly string[]): Group {
  const folder = findCommonFolder(paths);
  return { id: folder || '*', kind: folder ? 'folder' : 'files', role: 'code', paths };
}

function toFile(path: string): Group {
  return { id: path, kind: 'file', role: 'code', paths: [path] };
}

/**
 * Short names, counted from the deepest folder that holds nearly all of the code. A part beyond it starts with a
 * slash, and a package's `src` goes without saying.
 */
export function nameParts(parts: readonly Group[]): { base: string; names: Map<string, string> } {
  const countFiles = (some: readonly Group[]): number => some.reduce((sum, { paths }) => sum + paths.length, 0);
  const isBelow = (id: string, folder: string): boolean => folder === '.' || id.startsWith(`${folder}/`);
  const [largest] = parts.toSorted((a, b) => b.paths.length - a.paths.length);
  const base =
    listFolders(largest?.id ?? '').find(
      (folder) => countFiles(parts.filter(({ id }) => isBelow(id, folder))) >= NEARLY_ALL * countFiles(parts),
    ) ?? '.';
  const names = parts.map(({ id, kind }): [string, string] => {
    if (id === posix.join(base, '*')) return [id, base === '.' ? '(root files)' : `${posix.basename(base)}/*`];
    if (!isBelow(id, base)) return [id, `/${id}`];
    const outer = kind === 'folder' ? id.replace(/\/src(\/.*)?$/, '') : id;
    const isAlone = isBelow(outer, base) && !parts.some((other) => other.id !== id && isBelow(other.id, outer));
    return [id, posix.relative(base, isAlone ? outer : id)];
  });
  return { base: base === '.' ? '' : base, names: new Map(names) };
}

/** Empty for the project's root. */
function findCommonFolder(paths: readonly string[]): string {
  let folder = posix.dirname(paths[0] ?? '');
  while (folder !== '.' && !paths.every((path) => path.startsWith(`${folder}/`))) folder = posix.dirname(folder);
  return folder === '.' ? '' : folder;
}
