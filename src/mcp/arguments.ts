import { dirname, isAbsolute, relative, resolve, sep } from 'node:path';
import { UsageError } from '../base/errors.js';
import { fs } from '../platform/fs.js';
import { type Project, relativePath } from '../project/project.js';

/** A path or glob as the log gives it: from the root. It need not exist, but may not lead out, even through a link. */
export function pathInside(project: Project, typed: string): string {
  const path = resolve(project.root, typed.replaceAll('\\', '/'));
  const real = withLinksResolved(path);
  if (leaves(project, real)) {
    throw new UsageError('it is outside the project', { path: typed, remedy: "Give a path from the project's root." });
  }
  // A client may know the root by the name of a link to it.
  return relativePath(project, leaves(project, path) ? real : path) || '.';
}

function leaves({ root }: Project, path: string): boolean {
  const way = relative(root, path);
  return way.split(sep)[0] === '..' || isAbsolute(way);
}

function withLinksResolved(path: string): string {
  let existing = path;
  while (!fs.existsSync(existing) && existing !== dirname(existing)) existing = dirname(existing);
  return resolve(fs.realpathSync(existing), relative(existing, path));
}
