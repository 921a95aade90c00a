import { dirname, join, posix, resolve } from 'node:path';
import { LIMITS } from '../../base/limits.js';
import { BUILT_IN_LOOPS } from '../../formats/generated/built-in-loops.js';
import { decodeText } from '../../formats/utf8.js';
import { isFolder, listFolder, readBytes } from '../../platform/files.js';
import { fs } from '../../platform/fs.js';
import { type Project, relativePath } from '../../project/project.js';

export interface FindOptions {
  /** The loop that names this one: its folder is searched first. */
  readonly beside?: { readonly path: string } | undefined;
  /** Look only among the built-ins. */
  readonly builtin?: boolean | undefined;
}

export interface LoopFile {
  /** Absolute, or `builtin:NAME.yaml`. */
  readonly path: string;
  /** The path as messages give it. */
  readonly shown: string;
  readonly builtin: boolean;
  read(): string;
}

const BUILT_IN = 'builtin:';
const ENDINGS = ['.fsm.yaml', '.yaml', '.yml'];
const ENDING = /(\.fsm)?\.ya?ml$/i;

export function findLoop(project: Project, name: string, options: FindOptions = {}): LoopFile | undefined {
  return filesNamed(project, name, options)[0];
}

/** Every file that a name can mean, the first choice first: beside the loop, by path, in `.loops/`, built in. */
export function filesNamed(project: Project, name: string, { beside, builtin }: FindOptions): LoopFile[] {
  if (name.startsWith(BUILT_IN)) return builtIns([name.slice(BUILT_IN.length)]);
  const names = ENDING.test(name) ? [name] : ENDINGS.map((ending) => name + ending);
  if (builtin) return builtIns(names);
  const inFolder = (folder: string, candidates = names): LoopFile[] =>
    candidates
      .map((candidate) => resolve(folder, candidate))
      .filter((path) => fs.existsSync(path) && !isFolder(path))
      .map((path) => onDisk(project, path));
  const besideLoop = (path: string): LoopFile[] =>
    path.startsWith(BUILT_IN)
      ? builtIns(names.map((each) => posix.join(posix.dirname(path.slice(BUILT_IN.length)), each)))
      : inFolder(dirname(path));
  // A bare name is never a path: a script called `test` must not hide `.loops/test.yaml`.
  const isPath = ENDING.test(name) || name.includes('/');
  const byPath = isPath ? inFolder(project.root, [name]) : [];
  const inProject = inFolder(loopFolder(project));
  const onPaths = beside ? [...besideLoop(beside.path), ...inProject] : [...byPath, ...inProject];
  return [...onPaths, ...builtIns(names), ...(beside ? byPath : [])];
}

/** The names of the YAML files in `.loops/`, then of the built-ins. */
export function loopNames(project: Project, { builtin }: FindOptions = {}): string[] {
  const own = builtin ? [] : yamlFiles(loopFolder(project), '').sort();
  const files = [...own, ...BUILT_IN_LOOPS.keys()].filter((file) => !file.startsWith('lib/'));
  return [...new Set(files.map(withoutEnding))];
}

/** Where the project keeps its loops: `.loops/` unless `loops.loops_dir` says otherwise. */
function loopFolder(project: Project): string {
  return resolve(project.root, project.config.loops.loops_dir);
}

function withoutEnding(file: string): string {
  return file.replace(ENDING, '');
}

function yamlFiles(folder: string, prefix: string): string[] {
  return listFolder(folder).flatMap((entry) => {
    const name = prefix + entry.name;
    // These hold what runs wrote, which may be any YAML.
    if (entry.name.startsWith('.') || name === 'runs' || name === 'tmp') return [];
    if (entry.isDirectory()) return yamlFiles(join(folder, entry.name), `${name}/`);
    return ENDING.test(name) ? [name] : [];
  });
}

function builtIns(names: readonly string[]): LoopFile[] {
  return names
    .flatMap((name) => (ENDING.test(name) ? [name] : [`${name}.yaml`]))
    .map((name) => posix.normalize(name))
    .flatMap((name) => {
      const text = BUILT_IN_LOOPS.get(name);
      const path = BUILT_IN + name;
      return text === undefined ? [] : [{ path, shown: path, builtin: true, read: () => text }];
    });
}

function onDisk(project: Project, path: string): LoopFile {
  const fromRoot = relativePath(project, path);
  const shown = fromRoot.startsWith('../') ? path : fromRoot;
  const read = (): string =>
    decodeText(readBytes(path, { name: shown, maxBytes: LIMITS.loopBytes }) ?? Buffer.alloc(0), shown);
  return { path, shown, builtin: false, read };
}
