import { TiebreakError } from '../../base/errors.js';
import { contentHash, findIssueFile, readIssueText } from '../../issues/index.js';
import type { Project } from '../../project/project.js';
import { mayLand } from '../attempt.js';
import { readWork } from '../work.js';
import { checkoutGit, isAncestor, readBranchTip } from '../work-git.js';
import { type Landing, readLanding } from './records.js';

/** True when work has passed its checks and waits to land, and its issue still says the same, so that no agent is needed. */
export function isProven(project: Project, id: string): boolean {
  const work = readWork(project, id);
  if (!work?.attempt || work.asked || !mayLand(work.attempt)) return false;
  return work.attempt.issueHash === hashIssue(project, id);
}

function hashIssue(project: Project, id: string): string | undefined {
  try {
    return contentHash(readIssueText(project, findIssueFile(project, id)).text);
  } catch (error) {
    if (error instanceof TiebreakError) return undefined;
    throw error;
  }
}

/** Why an issue must not be implemented again, though it is open here: its work is on a branch that this checkout lacks. */
export async function handedOver(project: Project, id: string): Promise<string | undefined> {
  const landing = readLanding(project, id);
  return landing?.stage === 'handed-over' && (await isOutstanding(project, landing)) ? whereItIs(landing) : undefined;
}

/** False once the checkout has the commit, or the user has turned it down by deleting its branch. */
export async function isOutstanding(project: Project, { mode, target, branch, commit }: Landing): Promise<boolean> {
  const git = checkoutGit(project);
  const isKept =
    mode === 'merge'
      ? await isAncestor(git, commit, `refs/heads/${target}`)
      : (await readBranchTip(git, branch)) !== undefined;
  return isKept && !(await isAncestor(git, commit, 'HEAD'));
}

export function whereItIs({ mode, stage, target, branch, commit, url }: Landing): string {
  const short = commit.slice(0, 7);
  if (mode === 'merge')
    return `Landed on ${target} as ${short}${stage === 'merged' ? '' : ', which is not checked out here'}.`;
  if (mode === 'branch') return `Its work is on the branch ${branch}, to be merged into ${target}.`;
  return `Its work is on the branch ${branch}, in ${url ? `the pull request ${url}` : 'a pull request'}.`;
}
