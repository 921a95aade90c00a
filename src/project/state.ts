import { join, relative } from 'node:path';
import { shortHash } from '../base/hash.js';
import { type Cache, fileCache, noCache } from '../platform/cache.js';
import { isFolder } from '../platform/files.js';
import { fs } from '../platform/fs.js';
import type { GitLayout } from '../platform/git/layout.js';

/**
 * Where caches, locks and journals live. That is inside the git folder when there is one: nothing there shows in
 * `git status`, and no commit can bring a forged cache along.
 */
export interface StateFolders {
  /** This working tree's own. It may not exist yet. */
  readonly own: string;
  /** The one that all worktrees of the repository share. */
  readonly shared: string;
  /** Call before the first write into either. */
  prepare(): void;
}

export function stateFolders(root: string, git: GitLayout | undefined): StateFolders {
  if (git) {
    const within = relative(git.top, root);
    const name = within === '' ? 'tiebreak' : `tiebreak-${shortHash(within)}`;
    return { own: join(git.gitDir, name), shared: join(git.commonDir, name), prepare: () => undefined };
  }
  const folder = join(root, '.ll', 'state');
  return { own: folder, shared: folder, prepare: () => createIgnored(folder) };
}

/** With `readOnly`, or in a folder that is no project yet, nothing is written. */
export function openCache(root: string, git: GitLayout | undefined, readOnly: boolean): Cache {
  if (!git && !isFolder(join(root, '.ll'))) return noCache;
  const state = stateFolders(root, git);
  const cache = fileCache(join(state.own, 'cache'), state.prepare);
  return readOnly ? { ...cache, write: noCache.write } : cache;
}

// The folder ignores itself, in case the project becomes a repository later.
function createIgnored(folder: string): void {
  const ignoreFile = join(folder, '.gitignore');
  if (fs.existsSync(ignoreFile)) return;
  fs.mkdirSync(folder, { recursive: true });
  fs.writeFileSync(ignoreFile, '*\n');
}
