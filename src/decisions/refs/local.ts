import { isAbsolute, resolve } from 'node:path';
import { TiebreakError } from '../../base/errors.js';
import { LIMITS } from '../../base/limits.js';
import { fileError, readBytes } from '../../platform/files.js';
import { fs } from '../../platform/fs.js';
import { tryGit } from '../../platform/git/run.js';
import { type Project, relativePath } from '../../project/project.js';
import { isMarkdownPath } from './spec.js';

interface LocalDocument {
  readonly path: string;
  readonly bytes: Buffer;
  readonly revision?: string;
}

/** Reads a Markdown file of the project. A relative path counts from the root. */
export async function readLocalDocument(project: Project, typed: string): Promise<LocalDocument> {
  const path = pathInProject(project, typed.replaceAll('\\', '/'));
  if (!isMarkdownPath(path)) throw new TiebreakError(`this links to ${path}, which is not Markdown`, { path: typed });
  const bytes = readBytes(resolve(project.root, path), { name: path, maxBytes: LIMITS.referenceBytes });
  if (bytes === undefined) {
    throw new TiebreakError('no such file', { path: typed, remedy: 'Give its path from the project root.' });
  }
  return { path, bytes, revision: await commitHolding(project, path) };
}

/** Where a path really leads, from the root. It need not exist, but must stay in the project. */
export function pathInProject(project: Project, path: string): string {
  const real = relativePath(project, realPath(resolve(project.root, path), path));
  if (real === '..' || real.startsWith('../') || isAbsolute(real)) {
    throw new TiebreakError('this path leads out of the project', { path, remedy: 'Use a file or folder inside it.' });
  }
  return real;
}

function realPath(path: string, name: string): string {
  try {
    return fs.existsSync(path) ? fs.realpathSync.native(path) : path;
  } catch (error) {
    throw fileError(error, 'read', name);
  }
}

/** The checked-out commit, unless the file differs from it. */
async function commitHolding(project: Project, path: string): Promise<string | undefined> {
  if (!project.git) return undefined;
  const answer = async (...args: string[]): Promise<string[]> =>
    (await tryGit(args, { cwd: project.root })).stdout.toString().split('\n');
  const [[commit, committed], [onDisk]] = await Promise.all([
    answer('rev-parse', 'HEAD', `HEAD:./${path}`),
    answer('hash-object', '--', path),
  ]);
  return onDisk && onDisk === committed ? commit : undefined;
}
