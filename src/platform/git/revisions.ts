import { join } from 'node:path';
import { TiebreakError } from '../../base/errors.js';
import { LIMITS } from '../../base/limits.js';
import { readBytes } from '../files.js';
import type { GitLayout } from './layout.js';
import { NO_REPOSITORY, tryGit } from './run.js';

const COMMIT_ID = /^[0-9a-f]{40,64}$/;

/** The commit at HEAD; undefined before the first. Starting git costs a hook too much, so git's files are tried first. */
export async function readHead(layout: GitLayout): Promise<string | undefined> {
  const written = writtenHead(layout);
  if (written && COMMIT_ID.test(written)) return written;
  const options = { cwd: layout.top, env: NO_REPOSITORY };
  const { exitCode, stdout, stderr } = await tryGit(['rev-parse', '--verify', '--quiet', 'HEAD'], options);
  if (exitCode === 1) return undefined;
  if (exitCode !== 0) throw new TiebreakError(`git rev-parse failed: ${stderr.trim()}`);
  return stdout.toString().trim();
}

/** The commit that a revision names, if any. */
export async function resolveCommit(cwd: string, revision: string): Promise<string | undefined> {
  const args = ['rev-parse', '--verify', '--quiet', '--end-of-options', `${revision}^{commit}`];
  const { exitCode, stdout, stderr } = await tryGit(args, { cwd });
  if (exitCode > 1 && !revision.includes('@{')) throw new TiebreakError(`git rev-parse failed: ${stderr.trim()}`);
  return exitCode === 0 ? stdout.toString().trim() : undefined;
}

/** The nearest commit that the first revision shares with any of the others. Undefined if there is none, or one is unknown. */
export async function mergeBase(cwd: string, ...revisions: string[]): Promise<string | undefined> {
  const { exitCode, stdout } = await tryGit(['merge-base', '--end-of-options', ...revisions], { cwd });
  return exitCode === 0 ? stdout.toString().trim() : undefined;
}

export async function isAncestor(cwd: string, older: string, newer: string): Promise<boolean> {
  return (await tryGit(['merge-base', '--is-ancestor', '--end-of-options', older, newer], { cwd })).exitCode === 0;
}

/** The commits at which a shallow clone is cut off. */
export function shallowEnds({ commonDir }: GitLayout): string[] {
  return read(commonDir, 'shallow')?.match(/\w+/g) ?? [];
}

function writtenHead({ gitDir, commonDir }: GitLayout): string | undefined {
  const head = read(gitDir, 'HEAD');
  const ref = head?.match(/^ref: (refs\/heads\/.+)/)?.[1];
  if (!ref) return head;
  const packed = (): string | undefined =>
    read(commonDir, 'packed-refs')
      ?.split('\n')
      .find((line) => line.endsWith(` ${ref}`))
      ?.split(' ')[0];
  return read(commonDir, ref) ?? packed();
}

function read(folder: string, name: string): string | undefined {
  return readBytes(join(folder, name), { maxBytes: LIMITS.gitOutputBytes })?.toString().trim();
}
