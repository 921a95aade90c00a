import { TiebreakError } from '../../base/errors.js';
import { contentHash, type Issue, isActive, readIssue, readIssueText } from '../../issues/index.js';
import { isFolder } from '../../platform/files.js';
import type { Project } from '../../project/project.js';
import { type Attempt, type Finding, mayLand, type Proof } from '../attempt.js';
import type { WorkspaceContext } from '../context.js';
import { readWork, saveAttempt, saveWork, type Work } from '../work.js';
import { checkoutGit, readBranchTip } from '../work-git.js';
import { provenSnapshot, type Snapshot, snapshotWork } from '../worktree/snapshot.js';
import { openWork } from '../worktree/worktree.js';
import { draftMessages } from './commit-message.js';
import { composeTree } from './compose.js';
import { createCommit } from './create-commit.js';
import { fastForward } from './fast-forward.js';
import { findHooks } from './find-hooks.js';
import { resumeMerges, tidyUp } from './finish.js';
import type { LandMode } from './land-mode.js';
import { mergeTarget, movedOn, undoHalfMerge } from './merge-target.js';
import { Obstruction } from './obstruction.js';
import type { Capture } from './own-files.js';
import { openPullRequest } from './pull-request.js';
import { type Landing, readLanding, saveLanding } from './records.js';
import { runHooks } from './run-hooks.js';
import { isOutstanding, whereItIs } from './standing.js';
import { inTurn } from './turn.js';

export type LandResult =
  | { readonly type: 'LANDED'; readonly reason: string; readonly commit?: string }
  /** Something of the user's is in the way of the merge. */
  | { readonly type: 'OBSTRUCTED'; readonly reason: string }
  /** The gate no longer reads as it did, or the issue no longer says what the agent read. */
  | { readonly type: 'RECALLED'; readonly reason: string }
  /** The worktree no longer holds the tree that was judged. */
  | { readonly type: 'CHANGED'; readonly reason: string }
  /** The target has moved, and the work does not pass on top of it; or a hook refuses it. */
  | { readonly type: 'REJECTED'; readonly proof: Proof };

export interface LandRequest {
  readonly id: string;
  readonly mode: LandMode;
  readonly attempt: Attempt;
  /** Reads the gate from disk, and gives the reason when the issue may no longer land. */
  readonly whyRecalled: () => Promise<string | undefined>;
  /** Judges the work again, now that the target is merged into it or a hook has rewritten it. */
  readonly recheck: (work: Work, merged: Snapshot, earlier: Proof) => Promise<Proof>;
  readonly capture: Capture;
  /** What was shown of the work, as lines of Markdown for the issue's Resolution. */
  readonly describe: (attempt: Attempt) => string[];
}

/** Work that may land, and that stands on the target's tip. */
interface Candidate {
  readonly work: Work;
  readonly attempt: Attempt;
  readonly proof: Proof;
}

const TRIES = 5;
const CHANGED: LandResult = { type: 'CHANGED', reason: 'Its files have changed since they were checked.' };

/** Turns an issue's work into one commit, and merges it, keeps it on its branch, or opens a pull request. */
export async function landWork(step: WorkspaceContext, request: LandRequest): Promise<LandResult> {
  const { project, signal } = step;
  try {
    const outcome = await inTurn(project, signal, () => landInTurn(step, request));
    if ('type' in outcome) {
      // The work predates whatever recalled it, so the agent must see it again.
      if (outcome.type === 'RECALLED') saveAttempt(project, request.id, undefined);
      return outcome;
    }
    let landing = outcome;
    if (landing.stage === 'committed') {
      const url = await openPullRequest(step, landing);
      landing = saveLanding(project, { ...landing, stage: 'handed-over', url });
    }
    await tidyUp(project, landing);
    return { type: 'LANDED', reason: whereItIs(landing), commit: landing.commit };
  } catch (error) {
    if (!(error instanceof Obstruction)) throw error;
    const branch = readWork(project, request.id)?.branch;
    return { type: 'OBSTRUCTED', reason: `${error.message} The work is kept on ${branch}, and the next run lands it.` };
  }
}

async function landInTurn(step: WorkspaceContext, request: LandRequest): Promise<Landing | LandResult> {
  const { project } = step;
  const { id, mode, attempt } = request;
  await resumeMerges(project);
  const earlier = readLanding(project, id);
  if (earlier?.stage === 'merged' || (earlier?.stage === 'handed-over' && (await isOutstanding(project, earlier))))
    return earlier;
  // This may have been pushed already, and a second commit could then follow only by force.
  const work = earlier?.stage === 'committed' && mode === 'pr' ? readWork(project, id) : undefined;
  if (earlier && work?.attempt?.proof?.tree === earlier.proven) {
    const reason = (await request.whyRecalled()) ?? whyOutdated(await readIssue(project, id), attempt);
    return reason === undefined ? earlier : { type: 'RECALLED', reason };
  }
  for (let tries = 0; tries < TRIES; tries++) {
    const outcome = await tryLanding(step, request);
    if (outcome) return outcome;
  }
  throw new Obstruction('The issue or its target branch changed at each attempt to land it.');
}

/** Undefined when the user committed, or saved the issue, in the middle of it. */
async function tryLanding(
  step: WorkspaceContext,
  request: LandRequest,
  takesFixes = true,
): Promise<Landing | LandResult | undefined> {
  const { project, signal } = step;
  const { id, mode } = request;
  const found = readWork(project, id);
  if (!found) {
    if ((await readIssue(project, id)).status === 'done') return { type: 'LANDED', reason: 'It has landed already.' };
    throw new TiebreakError(`${id} has no work to land`, { remedy: 'Run it again.' });
  }
  const tip = await readBranchTip(checkoutGit(project), found.target);
  if (!tip) throw new Obstruction(`The branch ${found.target}, which it was to land on, is gone. Create it again.`);
  const opened = isFolder(found.path) ? found : await openWork(step, id);
  const candidate = await moveOntoTip(step, request, opened, tip);
  if ('type' in candidate) return candidate;
  const { work, attempt } = candidate;
  const { tree } = candidate.proof;

  // Read before the gate, so that any edit which the gate did not see shows as a change below.
  const issue = await readIssue(project, id);
  const reason = (await request.whyRecalled()) ?? whyOutdated(issue, attempt);
  if (reason !== undefined) return { type: 'RECALLED', reason };
  const composed = await composeTree(project, issue, work, tree, request.capture, request.describe(attempt));
  const messages = await draftMessages(project, issue, work.base);
  let [message = ''] = messages;
  const hooks = await findHooks(project, work.base);
  if (hooks.length > 0) {
    const ownPaths = [...composed.own, ...composed.captured];
    const result = await runHooks(step, work, hooks, {
      proven: tree,
      tree: composed.tree,
      ownPaths,
      messages,
      takesFixes,
    });
    if (result.type === 'refused') return reject(project, candidate, result.finding);
    if (result.type === 'fixed') {
      const fixed = await judgeAgain(project, request, candidate, await snapshotWork(project, work));
      return tryLanding(step, { ...request, attempt: fixed }, false);
    }
    // Hooks can take minutes.
    const late = await request.whyRecalled();
    if (late !== undefined) return { type: 'RECALLED', reason: late };
    message = result.message;
  }

  const { target, branch, base: parent } = work;
  const { own, resolution, personal } = composed;
  const commit = await createCommit(step, { tree: composed.tree, parent, message });
  const landing = {
    schema_version: 1,
    id,
    mode,
    stage: 'committed',
    target,
    branch,
    parent,
    commit,
    proven: tree,
    own,
    resolution,
  } as const;
  signal?.throwIfAborted();
  const isUnchanged = (): boolean => readIssueText(project, issue).text === issue.text;
  if (mode === 'merge') return fastForward(project, landing, personal, isUnchanged);
  if (!isUnchanged()) return undefined;
  return saveLanding(project, { ...landing, stage: mode === 'pr' ? 'committed' : 'handed-over' });
}

function reject(project: Project, { work, attempt, proof }: Candidate, finding: Finding): LandResult {
  const refused = { ...proof, findings: [...proof.findings, finding] };
  saveWork(project, { ...work, attempt: { ...attempt, proof: refused } });
  return { type: 'REJECTED', proof: refused };
}

/** The gate passes an issue that was changed and scored again, but the work was done for what it said before. */
function whyOutdated(issue: Issue, { issueHash }: Attempt): string | undefined {
  if (issue.decisionNeeded) return 'decision_needed is set.';
  if (!isActive(issue)) return `Its status is ${issue.status}.`;
  return issueHash === contentHash(issue.text) ? undefined : 'It has changed since the agent read it.';
}

/** Takes only the tree that was judged. If the target has moved, it is merged in and the result is judged again. */
async function moveOntoTip(
  { project }: WorkspaceContext,
  request: LandRequest,
  work: Work,
  tip: string,
): Promise<Candidate | LandResult> {
  // An earlier try at this step may have merged the target already.
  const isFurther = work.attempt?.proof?.base !== request.attempt.proof?.base;
  const attempt = (isFurther && work.attempt) || request.attempt;
  const { proof } = attempt;
  await undoHalfMerge(project, work);
  const { commit, tree } = (await provenSnapshot(project, work)) ?? (await snapshotWork(project, work));
  if (proof?.tree !== tree || proof.base !== work.base) return CHANGED;
  if (!mayLand(attempt)) return { type: 'REJECTED', proof };
  if (tip === work.base) return { work, attempt, proof };

  const merged = await mergeTarget(project, { ...work, attempt }, commit, tip);
  if (merged.conflict) return { type: 'REJECTED', proof: merged.conflict };
  const recheck: LandRequest['recheck'] = async (...args) => blameMerge(work, attempt, await request.recheck(...args));
  const next = await judgeAgain(project, { recheck }, { work: merged.work, attempt, proof }, merged);
  if (!mayLand(next)) return { type: 'REJECTED', proof: next.proof };
  return { work: { ...merged.work, attempt: next }, attempt: next, proof: next.proof };
}

/** For work that a merge or a hook has changed. */
async function judgeAgain(
  project: Project,
  { recheck }: Pick<LandRequest, 'recheck'>,
  { work, attempt, proof: earlier }: Candidate,
  snapshot: Snapshot,
): Promise<Attempt & { readonly proof: Proof }> {
  const proof = await recheck(work, snapshot, earlier);
  // A person approved the change, and neither alters what it does. Any new finding holds it again.
  const next = { ...attempt, proof, approval: attempt.approval && { ...attempt.approval, tree: proof.tree } };
  saveWork(project, { ...work, attempt: next });
  return next;
}

/** Says of each new finding that it came with the target. */
function blameMerge(work: Work, before: Attempt, proof: Proof): Proof {
  const known = new Set(before.proof?.findings.map(({ detail }) => detail));
  const findings = proof.findings.map((finding) =>
    known.has(finding.detail)
      ? finding
      : {
          ...finding,
          detail: `with ${work.target} merged in, ${finding.detail}`,
          repair: finding.repair && `${movedOn(work)}\n\n${finding.repair}`,
        },
  );
  return { ...proof, findings };
}
