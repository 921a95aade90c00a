import { resolve } from 'node:path';
import { TiebreakError } from '../../base/errors.js';
import { isFolder } from '../../platform/files.js';
import { fs } from '../../platform/fs.js';
import { CONFIG_PATH, LOCAL_PATH, readConfigFile } from '../../project/config.js';
import type { Project } from '../../project/project.js';
import { asError, asWarning, type Examination, type Finding } from './check.js';
import { strayKeys } from './stray-keys.js';

export function examineConfig(root: string, project: Project | TiebreakError): Examination {
  const file = readConfigFile(root);
  const inFile = strayKeys(file?.settings).map((stray) => asWarning({ ...stray, path: file?.path }));
  if (project instanceof TiebreakError) {
    return { summary: 'does not load', findings: [asError(project.diagnostic), ...inFile] };
  }
  // The loaded config keeps unknown keys, so those that the shared file lacks are personal ones.
  const personal = strayKeys(project.config)
    .filter((stray) => !inFile.some(({ message }) => message === stray.message))
    .map((stray) => asWarning({ ...stray, path: LOCAL_PATH }));
  return {
    summary: file?.path ?? 'none',
    findings: [...(file ? shadowed(root, file.path) : [missing(project)]), ...inFile, ...personal],
  };
}

function missing({ root, config }: Project): Finding {
  const remedy = 'Run `tiebreak init`.';
  return isFolder(resolve(root, config.issues.base_dir))
    ? asWarning({ message: `there is no ${CONFIG_PATH}, so the defaults apply`, remedy })
    : asError({ message: 'there is no project here: no config and no issues', remedy });
}

function shadowed(root: string, used: string): Finding[] {
  const path = 'll-config.json';
  if (used === path || !fs.existsSync(resolve(root, path))) return [];
  return [asWarning({ path, message: `it is not read, since ${used} exists`, remedy: 'Merge it into that file.' })];
}
