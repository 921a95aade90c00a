import { TiebreakError } from '../../base/errors.js';
import type { Entry } from '../../decisions/index.js';
import { findIssueFile, isResolved } from '../../issues/index.js';
import type { Project } from '../../project/project.js';

/** The files that are planned by each unfinished issue that an exception names without paths. */
export async function exceptedPlans(project: Project, exceptions: readonly Entry[]): Promise<Map<string, string[]>> {
  const plans = new Map<string, string[]>();
  for (const id of new Set(exceptions.flatMap(({ issue, paths }) => (issue && !paths?.length ? issue : [])))) {
    const { readIssueFile } = await import('../../issues/index.js');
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
