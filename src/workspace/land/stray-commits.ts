import { ISSUE_TRAILER } from '../../issues/index.js';
import { readLog, splitMessage } from '../../platform/git/log.js';
import type { Project } from '../../project/project.js';
import { readWork } from '../work.js';
import { checkoutGit, readBranchTip } from '../work-git.js';

interface StrayCommit {
  readonly id: string;
  readonly subject: string;
  readonly target: string;
}

const MOST_NAMED = 20;

/** The returned function lists the commits that have reached an issue's target since this call, other than by landing. */
export async function watchForCommits(project: Project, id: string): Promise<() => Promise<StrayCommit[]>> {
  const git = checkoutGit(project);
  const target = readWork(project, id)?.target;
  const before = target && (await readBranchTip(git, target));
  return async () => {
    const now = target && (await readBranchTip(git, target));
    if (!target || !before || !now || now === before) return [];
    const notOurs = ['--invert-grep', `--grep=^${ISSUE_TRAILER}: `, `--max-count=${MOST_NAMED}`];
    const commits = await readLog(project.root, [...notOurs, `${before}..${now}`, '--']);
    return commits.map((commit) => ({ id: commit.id, subject: splitMessage(commit.message).subject, target }));
  };
}
