import { join, posix } from 'node:path';
import { errorCode, TiebreakError } from '../../base/errors.js';
import { LIMITS } from '../../base/limits.js';
import { decodeSource } from '../../formats/utf8.js';
import { readBytes } from '../../platform/files.js';
import { fs } from '../../platform/fs.js';
import { git, splitOnNul } from '../../platform/git/run.js';
import { relativePath } from '../../project/project.js';

/** The files that a model may see: tracked, not ignored, and not named like a store of secrets. */
export interface ReadableFiles {
  readonly root: string;
  /** Relative to the root, in git's order. */
  readonly paths: ReadonlySet<string>;
}

const SECRET_NAMES = [
  /(^|\/)\.env(rc|[._-][^/]*)?(\/|$)/i,
  /\.(env|pem|key|p12|pfx|tfvars)$/i,
  /(^|\/)(\.npmrc|\.netrc|\.pypirc|\.git-credentials|id_(rsa|dsa|ecdsa|ed25519)|ll\.local\.md)$/i,
];

export async function listReadableFiles(root: string): Promise<ReadableFiles> {
  const list = async (...flags: string[]): Promise<string[]> =>
    splitOnNul(await git(['ls-files', '-z', '--cached', ...flags], { cwd: root }));
  const [tracked, ignored] = await Promise.all([list(), list('--ignored', '--exclude-standard')]);
  const paths = new Set(tracked.filter((path) => !SECRET_NAMES.some((name) => name.test(path))));
  for (const path of ignored) paths.delete(path);
  return { root, paths };
}

/** A path as git lists it, or `.` for the root. */
export function cleanPath(typed: string): string {
  if (posix.isAbsolute(typed) || typed.split(/[\\/]/).includes('..') || typed.includes('\0')) {
    throw new TiebreakError('give a path from the root of the repository, without ".."');
  }
  return posix.normalize(typed).replace(/\/$/, '');
}

export function pathsUnder({ paths }: ReadableFiles, folder: string): string[] {
  return [...paths].filter((path) => folder === '.' || path === folder || path.startsWith(`${folder}/`));
}

/** One message covers every file that may not be read, so that it does not tell which of them exist. */
export function readText(files: ReadableFiles, path: string): string {
  const target = files.paths.has(path) ? linkTarget(files.root, path) : undefined;
  const allowed = target !== undefined && files.paths.has(target);
  const bytes = allowed && readBytes(join(files.root, target), { name: path, maxBytes: LIMITS.toolFileBytes });
  if (!bytes) throw new TiebreakError('not a tracked file that may be read', { path });
  const text = decodeSource(bytes, path);
  if (text.includes('\0')) throw new TiebreakError('not a text file', { path });
  return text;
}

/** Where a path leads once every symbolic link in it is followed; undefined if nowhere. */
function linkTarget(root: string, path: string): string | undefined {
  try {
    return relativePath({ root }, fs.realpathSync(join(root, path)));
  } catch (error) {
    if (errorCode(error) === undefined) throw error;
    return undefined;
  }
}
