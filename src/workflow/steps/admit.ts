import { formatDiagnostic } from '../../base/diagnostics.js';
import { TiebreakError } from '../../base/errors.js';
import { runStore } from '../../engine/index.js';
import { type IssueSummary, isEpic, lacksReason, listLanded, type Revert, readIssue } from '../../issues/index.js';
import type { Project } from '../../project/project.js';
import { type Attempt, handedOver, readWork } from '../../workspace/index.js';
import type { Refusal } from '../machine-types.js';
import { VERDICT_RUN } from '../run/status.js';
import type { StepContext } from './context.js';

const POLL_MS = 100;

export interface AdmitInput {
  readonly id: string;
  readonly until: 'ready' | 'done';
  /** What only the scheduler can know, such as that a prerequisite has failed in this run. */
  readonly refusal?: Refusal;
}

/** Lets an issue into the machine, with the attempt that an earlier run kept, or says why not. */
export async function admitIssue(
  { project, signal }: StepContext,
  { id, until, refusal }: AdmitInput,
): Promise<Refusal | { type: 'ADMITTED'; attempt?: Attempt }> {
  if (refusal) return refusal;
  if (until === 'done' && readWork(project, id)) {
    // A person may be giving a verdict on it just now. One who starts later sees this turn in the journal, and is refused.
    while (runStore(project, VERDICT_RUN).runner()) await project.clock.sleep(POLL_MS, signal);
  }
  const refused =
    whyUnworkable(await readIssue(project, id)) ?? (until === 'done' && (await whyHandedOver(project, id)));
  if (refused) return refused;
  const landed = (await listLanded(project)).get(id);
  if (lacksReason(landed)) {
    const next = `Run \`tiebreak reject ${id} --reason "why"\`, or the same work would land again.`;
    return { type: 'REVERTED', reason: `${describeRevert(landed)} ${next}` };
  }
  return { type: 'ADMITTED', attempt: until === 'done' ? readWork(project, id)?.attempt : undefined };
}

export function describeRevert({ commit, revertedBy }: Revert): string {
  return `It landed as ${commit.slice(0, 7)}, and ${revertedBy.slice(0, 7)} reverted that without a reason.`;
}

/** Its work is on a branch that this checkout lacks, so it must not be implemented again. */
export async function whyHandedOver(project: Project, id: string): Promise<Refusal | undefined> {
  try {
    const reason = await handedOver(project, id);
    return reason === undefined ? undefined : { type: 'ALREADY_DONE', reason };
  } catch (error) {
    // A record that cannot be read fails its own issue, and no other.
    if (!(error instanceof TiebreakError)) throw error;
    return { type: 'FAILED', reason: error.message };
  }
}

export function whyUnworkable(issue: IssueSummary): Refusal | undefined {
  const { status, damage, decisionNeeded, warnings } = issue;
  if (damage) return { type: decisionNeeded ? 'UNDECIDED' : 'FAILED', reason: formatDiagnostic(damage) };
  if (status === 'unknown') return { type: 'FAILED', reason: warnings.map(formatDiagnostic).join(' ') };
  if (status === 'done') return { type: 'ALREADY_DONE', reason: 'It is done already.' };
  if (status !== 'open' && status !== 'in_progress') return { type: 'BLOCKED', reason: `Its status is ${status}.` };
  return isEpic(issue) ? { type: 'BLOCKED', reason: 'It is an epic; run its children.' } : undefined;
}
