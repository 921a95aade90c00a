import { TiebreakError } from '../../base/errors.js';
import { oneLine } from '../../formats/text.js';
import { findGitLayout } from '../../platform/git/layout.js';
import { git, tryGit } from '../../platform/git/run.js';
import { asError, asWarning, type Examination } from './check.js';

const OLDEST_NODE = '20.19';

export function examineNode(version: string): Examination {
  const isTooOld = version.localeCompare(OLDEST_NODE, 'en', { numeric: true }) < 0;
  const fault = asError({ message: `Node ${version} is too old`, remedy: `Install Node ${OLDEST_NODE} or newer.` });
  return { summary: version, findings: isTooOld ? [fault] : [] };
}

export async function examineGit(root: string): Promise<Examination> {
  if (!findGitLayout(root)) {
    const message = 'this is no git repository, so a model cannot read its files and no history keeps the edits';
    return { summary: 'no repository', findings: [asWarning({ message, remedy: 'Run `git init` and commit.' })] };
  }
  const version = await git(['--version'], { cwd: root });
  const { exitCode, stderr } = await tryGit(['ls-files', '--', '.ll'], { cwd: root });
  if (exitCode !== 0) {
    const remedy = 'Mend it until `git status` works here.';
    throw new TiebreakError(`git cannot read this repository: ${oneLine(stderr)}`, { remedy });
  }
  return { summary: version.replace('git version', '').trim(), findings: [] };
}
