import { TiebreakError } from '../../base/errors.js';
import { oneLine } from '../../formats/text.js';
import { chooseImplementer, isAgent } from '../../hosts/index.js';
import { findGitLayout } from '../../platform/git/layout.js';
import { tryGit } from '../../platform/git/run.js';
import type { Project } from '../../project/project.js';
import { requireSandbox } from '../../project/sandbox/status.js';
import { requireRecentGit } from '../../workspace/index.js';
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
  const version = await requireRecentGit(root);
  const { exitCode, stderr } = await tryGit(['ls-files', '--', '.ll'], { cwd: root });
  if (exitCode !== 0) {
    const remedy = 'Mend it until `git status` works here.';
    throw new TiebreakError(`git cannot read this repository: ${oneLine(stderr)}`, { remedy });
  }
  return { summary: version, findings: [] };
}

/** A missing sandbox is worth a warning once an agent is chosen, unless the user has turned it off. */
export function examineSandbox(project: Project, options: { readonly host?: string }): Examination {
  const status = requireSandbox(project);
  if (status.active) return { summary: `agents and commands run in ${status.program}`, findings: [] };
  const summary = `none, since ${status.reason}`;
  if (status.turnedOff || !isAgent(chooseImplementer(project, options).name)) return { summary, findings: [] };
  const message = 'without a sandbox, an agent can change your checkout and read your credential files';
  return { summary, findings: [asWarning({ message, remedy: status.remedy })] };
}
