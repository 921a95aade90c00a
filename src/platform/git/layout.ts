import { dirname, join, resolve } from 'node:path';
import { isFolder, readBytes } from '../files.js';
import { fs } from '../fs.js';

export interface GitLayout {
  /** The top folder of the working tree. */
  readonly top: string;
  /** This working tree's own git folder. */
  readonly gitDir: string;
  /** The git folder that every worktree of the repository shares. */
  readonly commonDir: string;
}

/** Finds the repository around a folder without starting git, which would double the cost of a quick command. */
export function findGitLayout(start: string): GitLayout | undefined {
  for (const top of ancestors(start)) {
    const gitDir = findGitDir(top);
    if (gitDir) return { top, gitDir, commonDir: resolve(gitDir, readPointer(join(gitDir, 'commondir')) ?? '.') };
  }
  return undefined;
}

/** A folder, then each of its parents. */
export function* ancestors(start: string): Generator<string> {
  for (let folder = start; ; folder = dirname(folder)) {
    yield folder;
    if (dirname(folder) === folder) return;
  }
}

function findGitDir(top: string): string | undefined {
  const dotGit = join(top, '.git');
  // Git too passes over a folder without a HEAD. Codex's sandbox makes one in each place where it may write.
  if (isFolder(dotGit)) return fs.lstatSync(join(dotGit, 'HEAD'), { throwIfNoEntry: false }) && dotGit;
  const target = readPointer(dotGit)?.match(/^gitdir: (.+)/)?.[1];
  return target !== undefined && isFolder(resolve(top, target)) ? resolve(top, target) : undefined;
}

function readPointer(path: string): string | undefined {
  return readBytes(path, { maxBytes: 65_536 })?.toString().trim();
}
