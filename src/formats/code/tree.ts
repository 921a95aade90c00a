import { posix } from 'node:path';
import { baseName } from '../file-kinds.js';

/** A project's files at one moment, on disk or in git. Paths start at its root. */
export interface CodeTree {
  readonly paths: ReadonlySet<string>;
  /** The text of those of these files that it has. */
  read(paths: readonly string[]): Promise<ReadonlyMap<string, string>>;
}

/** Every file of that name, but for those of installed packages. */
export function readNamed(tree: CodeTree, name: string): Promise<ReadonlyMap<string, string>> {
  return tree.read(
    [...tree.paths].filter((path) => baseName(path) === name && !/(^|\/)(node_modules|vendor)\//.test(path)),
  );
}

/** The folders that hold a file, from its own up to `.`. */
export function listFolders(path: string): string[] {
  const folder = posix.dirname(path);
  return folder === '.' || folder === '/' ? ['.'] : [folder, ...listFolders(folder)];
}

export function once<T>(compute: () => T): () => T {
  let result: { value: T } | undefined;
  return () => {
    result ??= { value: compute() };
    return result.value;
  };
}
