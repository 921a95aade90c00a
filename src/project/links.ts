import { isAbsolute, join, relative, resolve, sep } from 'node:path';
import { TiebreakError } from '../base/errors.js';
import { fs } from '../platform/fs.js';
import { gitSync } from '../platform/git/run.js';
import { type Project, relativePath } from './project.js';
import { isEnvFile } from './sandbox/environment.js';

/**
 * The absolute path of a file that is about to be written or removed. A symbolic link that git tracks comes with any
 * clone or branch, so it may not lead the change out of the working tree. A person's own, untracked link may.
 */
export function pathToChange(project: Project, path: string): string {
  const absolute = resolve(project.root, path);
  refuseTrackedLinks(project, absolute, 'written');
  return absolute;
}

/** The same for a file whose text may reach a prompt or the log. Nor may the link lead to a `.env` file. */
export function pathToRead(project: Project, path: string): string {
  const absolute = resolve(project.root, path);
  if (mayHoldLink(absolute)) refuseTrackedLinks(project, absolute, 'read');
  return absolute;
}

function mayHoldLink(path: string): boolean {
  try {
    return fs.realpathSync.native(path) !== path;
  } catch {
    // Reading it will say what is wrong.
    return false;
  }
}

function refuseTrackedLinks(project: Project, absolute: string, action: 'read' | 'written'): void {
  const top = project.git?.top;
  if (top === undefined) return;
  let folder = top;
  for (const name of relative(top, absolute).split(sep)) {
    const step = join(folder, name);
    if (!isWithin(top, step) || !fs.existsSync(step)) break;
    const real = fs.lstatSync(step).isSymbolicLink() ? fs.realpathSync(step) : step;
    const isOutside = !isWithin(top, real);
    if ((isOutside || (real !== step && isEnvFile(real))) && gitSync(['ls-files', '--', name], folder) !== '') {
      const where = isOutside ? 'out of the working tree' : 'to a .env file';
      throw new TiebreakError(`this symbolic link leads ${where}, so nothing is ${action} through it`, {
        path: relativePath(project, step),
        remedy: 'Replace it with what it points to. If the link is your own, untrack it with `git rm --cached`.',
      });
    }
    folder = real;
  }
}

function isWithin(top: string, path: string): boolean {
  const way = relative(top, path);
  return !isAbsolute(way) && !way.split(sep).some((name) => name === '..' || name.toLowerCase() === '.git');
}
