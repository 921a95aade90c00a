import { isAbsolute, join, relative, resolve, sep } from 'node:path';
import { TiebreakError } from '../base/errors.js';
import { fs } from '../platform/fs.js';
import { gitSync } from '../platform/git/run.js';
import { type Project, relativePath } from './project.js';

/**
 * The absolute path of a file that is about to be written or removed. A symbolic link that git tracks comes with any
 * clone or branch, so it may not lead the change out of the working tree. A person's own, untracked link may.
 */
export function pathToChange(project: Project, path: string): string {
  const absolute = resolve(project.root, path);
  const top = project.git?.top;
  if (top === undefined) return absolute;
  let folder = top;
  for (const name of relative(top, absolute).split(sep)) {
    const step = join(folder, name);
    if (!isWithin(top, step) || !fs.existsSync(step)) break;
    const real = fs.lstatSync(step).isSymbolicLink() ? fs.realpathSync(step) : step;
    if (!isWithin(top, real) && gitSync(['ls-files', '--', name], folder) !== '') {
      throw new TiebreakError('this symbolic link leads out of the working tree, so nothing is written through it', {
        path: relativePath(project, step),
        remedy: 'Replace it with what it points to. If the link is your own, untrack it with `git rm --cached`.',
      });
    }
    folder = real;
  }
  return absolute;
}

function isWithin(top: string, path: string): boolean {
  const way = relative(top, path);
  return !isAbsolute(way) && !way.split(sep).some((name) => name === '..' || name.toLowerCase() === '.git');
}
