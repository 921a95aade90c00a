import { TiebreakError } from '../../../base/errors.js';
import { type AgentHost, type HostResult, isFatal } from '../../../hosts/index.js';
import {
  addSessionLog,
  adoptScores,
  contentHash,
  editIssue,
  readIssue,
  setDecisionNeeded,
  withText,
} from '../../../issues/index.js';
import { fs } from '../../../platform/fs.js';
import type { Project } from '../../../project/project.js';
import {
  copyPathFor,
  isUsable,
  mendWorktree,
  openWork,
  readWork,
  recoverWorktree,
  saveWork,
  snapshotWork,
  undoHalfMerge,
  type Work,
  withContainedBase,
  worktreeGit,
  writeIssueCopy,
} from '../../../workspace/index.js';
import type { IssueEvent } from '../../machine-types.js';
import { raiseFlag } from '../../raise-flag.js';
import { HostFailedError, type StepContext } from '../context.js';
import { clipped } from '../decide/flag-question.js';
import { restoreWatchedFlag, watchingFlags } from './flag-watch.js';
import { commandsOf, promptFor } from './prompt.js';
import { questionPath, readQuestions } from './read-questions.js';
import { holdsQuestion, writeQuestion } from './write-question.js';

const FLAG_SET = 'decision_needed is set.';

interface ImplementOptions {
  readonly agent: AgentHost;
  /** Reads the gate from disk, and gives the reason when the issue may no longer be worked on. */
  readonly isClear: () => Promise<string | undefined>;
  readonly onActivity?: (activity: string) => void;
}

type Implemented = Extract<IssueEvent, { type: 'IMPLEMENTED' | 'RECALLED' }>;

/** Lets an agent work on an issue in its worktree. IMPLEMENTED says only that it ended without a question. */
export async function implementIssue(step: StepContext, id: string, options: ImplementOptions): Promise<Implemented> {
  const { project, signal } = step;
  const { agent, isClear, onActivity } = options;
  const earlier = readWork(project, id);
  const recall = async (): Promise<string | undefined> => {
    await restoreWatchedFlag(project, id);
    return isClear();
  };
  const before = (earlier && (await recovered(project, earlier))) ?? (await recall());
  if (before !== undefined) return { type: 'RECALLED', reason: before };

  onActivity?.('preparing the worktree');
  const opened = await openWork(step, id);
  // A copy that a kill left may hold a flag that has been answered since, or stand under the issue's old name.
  if (opened.issueCopy !== undefined) await snapshotWork(project, opened);
  const issue = await readIssue(project, id);
  const prompt = await promptFor(project, opened, issue, opened.issueCopy !== undefined);
  const now = issue.decisionNeeded ? FLAG_SET : await recall();
  if (now !== undefined) return { type: 'RECALLED', reason: now };

  const work: Work = {
    ...opened,
    asked: false,
    proven: undefined,
    issueHash: contentHash(issue.text),
    issueCopy: copyPathFor(opened, issue),
  };
  saveWork(project, work);
  writeIssueCopy(work, issue);
  const env = { LL_QUESTION_FILE: questionPath(work) };
  const request = { issueId: id, cwd: work.root, prompt, commands: commandsOf(project), env, onActivity, signal };
  let result: HostResult<string>;
  try {
    result = await watchingFlags(project, () => agent.edit(request));
  } catch (error) {
    await questionOf(project, work).finally(() => keepPatch(project, work));
    throw error;
  }
  return concluded(project, work, result);
}

/** Clears up after a kill in any step. Gives the reason for waiting, if that kept an agent's question from being heard. */
async function recovered(project: Project, work: Work): Promise<string | undefined> {
  if (!isUsable(project, work)) return undefined;
  mendWorktree(project, work, worktreeGit(project, work));
  await recoverWorktree(project, work);
  await undoHalfMerge(project, work);
  const reason = await raiseQuestions(project, work);
  if (reason !== undefined) await keepPatch(project, work);
  return reason;
}

async function concluded(project: Project, work: Work, result: HostResult<string>): Promise<Implemented> {
  const reason = await questionOf(project, work);
  if (result.ok && reason === undefined) {
    const current = await withContainedBase(worktreeGit(project, work), work);
    if (current.base !== work.base) saveWork(project, current);
    return { type: 'IMPLEMENTED' };
  }
  await keepPatch(project, work);
  // A question outranks the timeout or crash that followed it, but not a failure that must stop the run.
  if (!result.ok && (reason === undefined || isFatal(result.failure))) throw new HostFailedError(result.failure);
  return { type: 'RECALLED', reason: reason ?? FLAG_SET };
}

/** A flag that was set in the checkout meanwhile, by the agent or by hand, is also for a person to answer. */
async function questionOf(project: Project, work: Work): Promise<string | undefined> {
  const reason = await raiseQuestions(project, work);
  if (reason !== undefined || !(await readIssue(project, work.id)).decisionNeeded) return reason;
  saveWork(project, { ...work, asked: true });
  return FLAG_SET;
}

/** Commits unfinished work to its branch. Should that fail, the files are still there, and the first cause matters more. */
async function keepPatch(project: Project, work: Work): Promise<void> {
  try {
    await snapshotWork(project, work);
  } catch (error) {
    if (!(error instanceof TiebreakError)) throw error;
    project.warn(error.diagnostic);
  }
}

/**
 * Moves the questions that an agent has left into the checkout's issue, and sets the flag. Gives the reason for
 * waiting, if it wrote any. `asked` is saved first, so that no host ever answers in a person's place.
 */
async function raiseQuestions(project: Project, work: Work): Promise<string | undefined> {
  const issue = await readIssue(project, work.id);
  const found = await readQuestions(project, work, issue);
  // While `asked` stands, no agent has run since: a kill has left behind what the issue may already hold.
  const questions = found.filter((question) => !(work.asked && holdsQuestion(issue.text, question)));
  if (questions.length > 0) {
    saveWork(project, { ...work, asked: true });
    await editIssue(project, work.id, (current) => {
      const text = addSessionLog(questions.reduce(writeQuestion, adoptScores(current)), 'implement', project.clock);
      return raiseFlag(withText(current, setDecisionNeeded(text, true)));
    });
  }
  fs.rmSync(questionPath(work), { recursive: true, force: true });
  const [first] = questions;
  return first && `The agent asks: ${clipped(first.question)}`;
}
