import { TiebreakError } from '../../../base/errors.js';
import { somePaths } from '../../../base/wording.js';
import { contentHash, type Issue, isActive, readIssue, readIssueText } from '../../../issues/index.js';
import { isFolder } from '../../../platform/files.js';
import {
  checkoutGit,
  compose,
  fastForward,
  inTurn,
  isOutstanding,
  type Landing,
  type LandMode,
  mergeTarget,
  movedOn,
  Obstruction,
  openPullRequest,
  openWork,
  provenSnapshot,
  readLanding,
  readWork,
  recoverWorktree,
  resumeMerges,
  type Snapshot,
  saveLanding,
  saveWork,
  snapshotWork,
  tidyUp,
  tipOf,
  undoHalfMerge,
  type Work,
  whereItIs,
} from '../../../workspace/index.js';
import type { IssueEvent } from '../../machine-types.js';
import type { StepContext } from '../context.js';
import { checkSnapshot } from '../verify/check-work.js';
import { captureForCommit } from './captured.js';

type LandEvent = Extract<IssueEvent, { type: 'LANDED' | 'OBSTRUCTED' | 'REJECTED' | 'RECALLED' }>;

interface LandOptions {
  readonly mode: LandMode;
  /** A reason to recall the issue, read from disk. */
  readonly isClear: () => Promise<string | undefined>;
}

const ATTEMPTS = 5;

type Rejected = Extract<IssueEvent, { type: 'REJECTED' }>;
type ProvenWork = Work & { readonly proven: string };

/** Turns an issue's proven work into one commit, and merges it, keeps it on its branch, or opens a pull request. */
export async function landIssue(step: StepContext, id: string, options: LandOptions): Promise<LandEvent> {
  const { project, signal } = step;
  try {
    const outcome = await inTurn(project, signal, () => landInTurn(step, id, options));
    if ('type' in outcome) {
      const work = outcome.type === 'RECALLED' && readWork(project, id);
      // The work predates whatever recalled it, so the agent must see it again.
      if (work) saveWork(project, { ...work, proven: undefined });
      return outcome;
    }
    let landing = outcome;
    if (landing.stage === 'committed') {
      const url = await openPullRequest(step, landing);
      landing = saveLanding(project, { ...landing, stage: 'handed-over', url });
    }
    await tidyUp(project, landing);
    return { type: 'LANDED', reason: whereItIs(landing) };
  } catch (error) {
    if (!(error instanceof Obstruction)) throw error;
    const branch = readWork(project, id)?.branch;
    return { type: 'OBSTRUCTED', reason: `${error.message} The work is kept on ${branch}, and the next run lands it.` };
  }
}

async function landInTurn(step: StepContext, id: string, options: LandOptions): Promise<Landing | LandEvent> {
  const { project } = step;
  await resumeMerges(project);
  const earlier = readLanding(project, id);
  if (earlier?.stage === 'merged' || (earlier?.stage === 'handed-over' && (await isOutstanding(project, earlier))))
    return earlier;
  // This may have been pushed already, and a second commit could then follow only by force.
  const work = earlier?.stage === 'committed' && options.mode === 'pr' ? readWork(project, id) : undefined;
  if (earlier && work?.proven === earlier.proven) {
    const reason = (await options.isClear()) ?? whyOutdated(await readIssue(project, id), work);
    return reason === undefined ? earlier : { type: 'RECALLED', reason };
  }
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const outcome = await attemptLanding(step, id, options);
    if (outcome) return outcome;
  }
  throw new Obstruction('The issue or its target branch changed at each attempt to land it.');
}

/** Undefined when the user committed, or saved the issue, in the middle of it. */
async function attemptLanding(
  step: StepContext,
  id: string,
  { mode, isClear }: LandOptions,
): Promise<Landing | LandEvent | undefined> {
  const { project, signal } = step;
  const found = readWork(project, id);
  if (!found) {
    if ((await readIssue(project, id)).status === 'done') return { type: 'LANDED', reason: 'It has landed already.' };
    throw new TiebreakError(`${id} has no work to land`, { remedy: 'Run it again.' });
  }
  const tip = await tipOf(checkoutGit(project), found.target);
  if (!tip) throw new Obstruction(`The branch ${found.target}, which it was to land on, is gone. Create it again.`);
  const work = await proveOn(step, isFolder(found.path) ? found : await openWork(step, id), tip);
  if ('type' in work) return work;

  // Read before the gate, so that any edit which the gate did not see shows as a change below.
  const issue = await readIssue(project, id);
  const reason = (await isClear()) ?? whyOutdated(issue, work);
  if (reason !== undefined) return { type: 'RECALLED', reason };
  const composed = await compose(project, issue, work, work.proven, mode, captureForCommit);
  signal?.throwIfAborted();
  const isUnchanged = (): boolean => readIssueText(project, issue).text === issue.text;
  if (mode === 'merge') return fastForward(project, composed, isUnchanged);
  if (!isUnchanged()) return undefined;
  return saveLanding(project, { ...composed.landing, stage: mode === 'pr' ? 'committed' : 'handed-over' });
}

/** The gate passes an issue that was changed and scored again, but the work was done for what it said before. */
function whyOutdated(issue: Issue, { issueHash }: Work): string | undefined {
  if (issue.decisionNeeded) return 'decision_needed is set.';
  if (!isActive(issue)) return `Its status is ${issue.status}.`;
  const isReworded = issueHash !== undefined && issueHash !== contentHash(issue.text);
  return isReworded ? 'It has changed since the agent read it.' : undefined;
}

/** The work on top of the target's `tip`, checked again unless it is exactly what was proven. */
async function proveOn(step: StepContext, work: Work, tip: string): Promise<ProvenWork | Rejected> {
  const { project } = step;
  await recoverWorktree(project, work);
  await undoHalfMerge(project, work);
  const snapshot = (await provenSnapshot(project, work)) ?? (await snapshotWork(project, work));
  const { commit, tree } = snapshot;
  if (tip === work.base)
    return tree === work.proven ? { ...work, proven: tree } : checkAgain(step, work, snapshot, false);
  const merged = await mergeTarget(project, work, commit, tip);
  if (merged.conflicts.length === 0) return checkAgain(step, merged.work, merged, true);
  const reason = `It conflicts with ${work.target} in ${somePaths(merged.conflicts)}.`;
  return { type: 'REJECTED', tree: merged.tree, reason };
}

async function checkAgain(
  step: StepContext,
  work: Work,
  snapshot: Snapshot,
  hasMoved: boolean,
): Promise<ProvenWork | Rejected> {
  const verdict = await checkSnapshot(step, work, snapshot);
  if (verdict.ok) {
    const proven = { ...work, proven: verdict.tree };
    saveWork(step.project, proven);
    return proven;
  }
  const { tree, reason, feedback } = verdict;
  saveWork(step.project, {
    ...work,
    proven: undefined,
    feedback: hasMoved ? `${movedOn(work)}\n\n${feedback}` : feedback,
  });
  return { type: 'REJECTED', tree, reason: hasMoved ? `with ${work.target} merged in, ${reason}` : reason };
}
