import { resolve } from 'node:path';
import { TiebreakError } from '../../base/errors.js';
import { logPaths } from '../../decisions/index.js';
import { listCategories } from '../../issues/index.js';
import { isFolder, listFolder } from '../../platform/files.js';
import { fs } from '../../platform/fs.js';
import { ancestors } from '../../platform/git/layout.js';
import { type Project, relativePath } from '../../project/project.js';
import { type Change, fileChange } from './change.js';

/** Git keeps no empty folder, so each missing or empty one gets a `.gitkeep`. */
export function planFolders(project: Project): Change[] {
  const purposes = new Map(listCategories(project).map(({ folder, prefix }) => [folder, `for ${prefix} issues`]));
  purposes.set(logPaths(project).fragments, 'for the decisions log');
  return [...purposes].flatMap(([folder, purpose]) => {
    const path = resolve(project.root, folder);
    refuseFileInTheWay(project, path);
    return listFolder(path, folder).length > 0 ? [] : [fileChange(project, `${folder}/.gitkeep`, '', purpose)];
  });
}

function refuseFileInTheWay(project: Project, folder: string): void {
  const nearest = [...ancestors(folder)].find((path) => fs.existsSync(path));
  if (nearest === undefined || isFolder(nearest)) return;
  throw new TiebreakError('this is a file, and a folder is needed here', {
    path: relativePath(project, nearest),
    remedy: 'Move it away, then run `tiebreak init` again.',
  });
}
