import { somePaths } from '../../../base/wording.js';
import {
  mergeTarget,
  movedOn,
  provenSnapshot,
  recoverWorktree,
  type Snapshot,
  saveWork,
  snapshotWork,
  undoHalfMerge,
  type Work,
} from '../../../workspace/index.js';
import type { IssueEvent } from '../../machine-types.js';
import type { StepContext } from '../context.js';
import { checkSnapshot } from '../verify/check-work.js';

type Rejected = Extract<IssueEvent, { type: 'REJECTED' }>;
type ProvenWork = Work & { readonly proven: string };

/** The work on top of the target's `tip`, checked again unless it is exactly what was proven. */
export async function proveOn(step: StepContext, work: Work, tip: string): Promise<ProvenWork | Rejected> {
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
