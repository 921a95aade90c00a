import { basename, dirname, join, relative } from 'node:path';
import { listFolder, readBytes } from '../../platform/files.js';
import type { Project } from '../../project/project.js';
import { isSetUp } from '../install/set-up.js';
import { listWork, type Work } from '../work.js';
import { checkoutGit, requireRepository } from '../work-git.js';

const ISSUE_ID = /^[A-Z]+-\d+(?:\.\d+)*$/;
const PREFIX = 'tiebreak/';

/** The recorded work, and what git still holds of work whose record was closed or deleted. */
export async function findWork(project: Project): Promise<Work[]> {
  const git = checkoutGit(project);
  const recorded = listWork(project);
  const paths = worktreesById(project);
  const branches = await git.run(['for-each-ref', '--format=%(refname:lstrip=3)', `refs/heads/${PREFIX}`]);
  const ids = new Set([...branches.split('\n'), ...paths.keys()].filter((id) => ISSUE_ID.test(id)));
  for (const { id } of recorded) ids.delete(id);

  const { top } = requireRepository(project);
  const target = (await git.ask(['symbolic-ref', '--quiet', 'HEAD']))?.replace('refs/heads/', '') ?? '';
  const found = [...recorded];
  for (const id of ids) {
    const branch = `${PREFIX}${id}`;
    // No worktree is registered under this path, so closing the work removes none.
    const path = paths.get(id) ?? join(project.state.shared, id);
    const base =
      (await git.ask(['merge-base', 'HEAD', `refs/heads/${branch}`])) ?? (await git.run(['rev-parse', 'HEAD']));
    const root = join(path, relative(top, project.root));
    found.push({ id, branch, path, root, target, base, asked: false, excluded: [] });
  }
  return found.sort((a, b) => a.id.localeCompare(b.id, 'en', { numeric: true }));
}

/** Only worktrees that a run has set up: one that a person made to look at a branch is theirs. */
export function worktreesById(project: Project): Map<string, string> {
  const folder = join(requireRepository(project).commonDir, 'worktrees');
  const paths = listFolder(folder).flatMap(({ name }) => {
    const pointer = isSetUp(join(folder, name)) && readBytes(join(folder, name, 'gitdir'), { maxBytes: 65_536 });
    return pointer ? [dirname(pointer.toString().trim())] : [];
  });
  return new Map(paths.map((path) => [basename(path), path]));
}
