// Which issue a change belongs to, and so which exceptions count for it.

import { TiebreakError } from '../../base/errors.js';
import type { Entry } from '../../decisions/index.js';
import { findIssueFile, isResolved, listCategories, readIssueFile } from '../../issues/index.js';
import { tryGit } from '../../platform/git/run.js';
import type { Project } from '../../project/project.js';
import { getRepositoryTop } from './git-diff.js';

/** The issue that a diff belongs to: LL_ISSUE_ID, else the one id in the branch's name. */
export async function currentIssue(project: Project): Promise<string | undefined> {
  const given = project.env.LL_ISSUE_ID?.trim();
  if (given) return given;
  const { stdout } = await tryGit(['symbolic-ref', '--quiet', 'HEAD'], { cwd: getRepositoryTop(project) });
  // GitHub Actions checks a pull request out on no branch.
  const branch = (stdout.toString() || project.env.GITHUB_HEAD_REF || '').toUpperCase();
  const prefixes = new Set(listCategories(project).map(({ prefix }) => prefix.toUpperCase()));
  const ids = [...branch.matchAll(/(?<![A-Z])([A-Z]+)-\d+/g)].filter(([, prefix = '']) => prefixes.has(prefix));
  return ids.length === 1 ? ids[0]?.[0] : undefined;
}

/** The files that are planned by each unfinished issue that an exception names without paths. */
export async function exceptedPlans(project: Project, exceptions: readonly Entry[]): Promise<Map<string, string[]>> {
  const plans = new Map<string, string[]>();
  for (const id of new Set(exceptions.flatMap(({ issue, paths }) => (issue && !paths?.length ? issue : [])))) {
    try {
      const issue = await readIssueFile(project, findIssueFile(project, id));
      if (isResolved(issue)) continue;
      const { plannedChanges } = await import('./planned-changes.js');
      const { files } = await plannedChanges(project, issue);
      plans.set(
        id,
        files.map(({ path }) => path),
      );
    } catch (error) {
      // A log may name issues that are gone. Such an exception then lifts nothing here, and the finding says so.
      if (!(error instanceof TiebreakError)) throw error;
    }
  }
  return plans;
}
