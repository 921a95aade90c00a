// Git needs two things to merge the log by entry id: attributes, which are committed, and a command, which each clone
// must configure for itself. With the attributes alone, git merges by lines.
import { isAbsolute } from 'node:path';
import { logPaths } from '../decisions/index.js';
import { splitOnNul, tryGit } from '../platform/git/run.js';
import type { Project } from '../project/project.js';
import { launcherLines } from './launcher.js';

export const DRIVER = 'tiebreak';
export const DRIVER_KEY = `merge.${DRIVER}.driver`;
const CALL = 'run_tiebreak decisions merge-driver -- %O %A %B %P';

export interface MergeAttribute {
  readonly path: string;
  /** The pattern for .gitattributes in the project's root. */
  readonly pattern: string;
  /** The driver that git would use, or `unspecified`. */
  readonly value: string;
}

/** The `merge` attribute of the flat file and of the fragments. None for a log outside the project or outside git. */
export async function mergeAttributes(project: Project): Promise<MergeAttribute[]> {
  const { flat, fragments } = logPaths(project);
  if (!project.git || flat.startsWith('../') || isAbsolute(flat)) return [];
  const args = ['check-attr', '-z', 'merge', '--', flat, `${fragments}/entry.json`];
  const { exitCode, stdout } = await tryGit(args, { cwd: project.root });
  if (exitCode !== 0) return [];
  const [, , ofFlat = '', , , ofFragments = ''] = splitOnNul(stdout.toString());
  return [
    { path: flat, pattern: pattern(flat), value: ofFlat },
    { path: fragments, pattern: pattern(fragments, '/*.json'), value: ofFragments },
  ];
}

function pattern(path: string, rest = ''): string {
  const glob = `/${path.replace(/[\\*?[]/g, '\\$&')}${rest}`;
  return /[\s"]/.test(glob) ? JSON.stringify(glob) : glob;
}

/** The shell code for git's config. Where Tiebreak has gone, it merges by lines. */
export function driverCommand(project: Project): string {
  const lines = launcherLines(project, 'git merge-file -L ours -L base -L theirs -- "$5" "$4" "$6"');
  const launcher = lines.map((line) => line.trim()).join(' ');
  return `${launcher.replaceAll('%', '%%')} ${CALL}`;
}

export async function configuredDriver(project: Project): Promise<string> {
  return (await tryGit(['config', DRIVER_KEY], { cwd: project.root })).stdout.toString().trim();
}
