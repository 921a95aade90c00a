import { relative, sep } from 'node:path';
import { TiebreakError } from '../../base/errors.js';
import { type DiffRow, diffDisk, diffSide, type Side } from '../../platform/git/diff.js';
import { resolveCommit } from '../../platform/git/revisions.js';
import type { Project } from '../../project/project.js';

export type { DiffRow, Side };

/** Git is run from the top: in a hook, its variables would make it take any other folder for that. */
export function getRepositoryTop({ git: layout }: Project): string {
  if (layout) return layout.top;
  throw new TiebreakError('this project is not in a git repository, so it has no diff', {
    remedy: (name) => `Run \`git init\`, or audit a plan with ${name('issue')}.`,
  });
}

/** The project's folder within its repository; empty at the top. */
export function getProjectFolder({ git: layout, root }: Project): string {
  return layout ? relative(layout.top, root).split(sep).join('/') : '';
}

/** The project's tracked files that are not on disk as they are on `side`. */
export async function differingOnDisk(project: Project, side: Side): Promise<string[]> {
  return (await diffDisk({ cwd: getRepositoryTop(project), folder: getProjectFolder(project) }, side)).map(
    ({ path }) => path,
  );
}

/** The commit that a revision names, if any. */
export async function findCommit(project: Project, revision: string): Promise<string | undefined> {
  return resolveCommit(getRepositoryTop(project), revision);
}

/** The project's files that differ between a commit, or nothing at all, and `side`. */
export async function diffRows(project: Project, base: string | undefined, side: Side): Promise<DiffRow[]> {
  return diffSide({ cwd: getRepositoryTop(project), folder: getProjectFolder(project) }, base, side);
}
