import { dirname, isAbsolute, join, relative } from 'node:path';
import { fileError, isFolder } from '../../platform/files.js';
import { fs } from '../../platform/fs.js';
import { type Project, relativePath } from '../../project/project.js';
import { fromTop, requireRepository } from '../work-git.js';
import type { Place } from './environment.js';

/** Copies `parallel.worktree_copy_files` from the checkout. Gives the files that it copied, from the top. */
export function copyConfiguredFiles(project: Project, place: Place, isWanted: (path: string) => boolean): string[] {
  const copied: string[] = [];
  for (const name of project.config.parallel.worktree_copy_files) {
    const path = fromTop(project, isAbsolute(name) ? relativePath(project, name) : name);
    const [source, copy] = [join(requireRepository(project).top, path), join(place.path, path)];
    if (/^(?:\.\.|\.git)?(?:\/|$)/.test(path) || `${place.path}/`.startsWith(`${source}/`)) {
      const message = `parallel.worktree_copy_files: ${name} is not copied`;
      project.warn({ message, remedy: 'Name files or folders inside the repository, but not the worktrees.' });
    } else if (fs.existsSync(source)) {
      const filter = (from: string, to: string): boolean => {
        if (isFolder(from)) return true;
        if (!fs.existsSync(from) || !isWanted(relative(place.path, to))) return false;
        copied.push(relative(place.path, to));
        return true;
      };
      try {
        fs.mkdirSync(dirname(copy), { recursive: true });
        fs.cpSync(source, copy, { recursive: true, dereference: true, filter });
      } catch (error) {
        throw fileError(error, 'read', name);
      }
    }
  }
  return copied;
}
