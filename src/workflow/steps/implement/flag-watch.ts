// Nothing stops an agent from reaching out of its worktree, and no file says who changed it. But an answer leaves a
// trace in the issue. So a flag that drops with no such trace while an agent runs is set again.
import { TiebreakError } from '../../../base/errors.js';
import {
  contentHash,
  editIssue,
  findIssueFile,
  type Issue,
  isActive,
  loadBacklog,
  readIssueText,
  setDecisionNeeded,
  withText,
} from '../../../issues/index.js';
import type { Project } from '../../../project/project.js';
import { STEP } from '../decide/topics.js';

interface Watch {
  readonly root: string;
  /** The text of each flagged issue when the agent started, by id. */
  readonly flagged: ReadonlyMap<string, string>;
}

const watches = new Set<Watch>();

/** Runs an agent, and then restores each flag of the checkout that was cleared meanwhile without an answer. */
export async function watchingFlags<T>(project: Project, runAgent: () => Promise<T>): Promise<T> {
  const flagged = new Map<string, string>();
  for (const issue of (await loadBacklog(project)).issues) {
    if (!issue.decisionNeeded || !isActive(issue)) continue;
    await unlessUnreadable(project, () => flagged.set(issue.id, readIssueText(project, issue).text));
  }
  const watch = { root: project.root, flagged };
  watches.add(watch);
  try {
    return await runAgent();
  } finally {
    try {
      for (const [id, text] of flagged) await restoreFlag(project, id, text);
    } finally {
      watches.delete(watch);
    }
  }
}

/** The same for one issue that is about to start while other agents still run. */
export async function restoreWatchedFlag(project: Project, id: string): Promise<void> {
  for (const { root, flagged } of [...watches]) {
    const text = root === project.root ? flagged.get(id) : undefined;
    if (text !== undefined) await restoreFlag(project, id, text);
  }
}

function restoreFlag(project: Project, id: string, before: string): Promise<void> {
  return unlessUnreadable(project, async () => {
    const file = findIssueFile(project, id);
    const { text } = readIssueText(project, file);
    if (text === before || !isUnanswered(withText(file, text), before)) return;
    await editIssue(project, id, (issue) =>
      isUnanswered(issue, before) ? setDecisionNeeded(issue.text, true) : issue.text,
    );
    project.warn({
      path: file.path,
      message: 'decision_needed was cleared without an answer while an agent was running, and has been set again',
      remedy: `If that was you, answer with \`tiebreak decide ${id}\`, or write the answer into the issue.`,
    });
  });
}

function isUnanswered(issue: Issue, before: string): boolean {
  const decisions = (text: string): number => text.split(`\`/ll:${STEP}\``).length;
  const isSame = contentHash(issue.text) === contentHash(before) && decisions(issue.text) === decisions(before);
  return isSame && !issue.decisionNeeded && isActive(issue);
}

/** Another issue's trouble is not this one's, and an issue that cannot be read passes no gate. */
async function unlessUnreadable(project: Project, action: () => unknown): Promise<void> {
  try {
    await action();
  } catch (error) {
    if (!(error instanceof TiebreakError)) throw error;
    project.warn(error.diagnostic);
  }
}
