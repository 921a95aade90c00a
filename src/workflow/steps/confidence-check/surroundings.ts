import {
  type Backlog,
  type Issue,
  isResolved,
  loadBacklog,
  readIssue,
  unresolvedPrerequisites,
} from '../../../issues/index.js';
import type { Project } from '../../../project/project.js';

/** What the rest of the backlog says about an issue. */
export interface Surroundings {
  /** Prerequisites that are not finished. */
  readonly waitsFor: readonly string[];
  /** Finished issues with the same title. */
  readonly namesakes: readonly string[];
  readonly isBug: boolean;
}

const backlogs = new WeakMap<Project, Promise<Backlog>>();

/** A run loads the backlog once for all its checks. Prerequisites are read again, as one may just have been finished. */
export async function readSurroundings(project: Project, issue: Issue): Promise<Surroundings> {
  const loading = backlogs.get(project) ?? loadBacklog(project);
  backlogs.set(project, loading);
  const backlog = await loading;
  const waitsFor: string[] = [];
  for (const id of unresolvedPrerequisites(backlog, issue.id)) {
    const isReadable = backlog.issues.some((other) => other.id === id);
    if (!isReadable || !isResolved(await readIssue(project, id))) waitsFor.push(id);
  }
  const namesakes = backlog.issues
    .filter(({ id, title, status }) => title === issue.title && id !== issue.id && status === 'done')
    .map(({ id }) => id);
  return { waitsFor, namesakes, isBug: issue.type === 'BUG' };
}
