import { formatDiagnostic } from '../../base/diagnostics.js';
import { type IssueSummary, isEpic, readIssue } from '../../issues/index.js';
import { type Attempt, readWork } from '../../workspace/index.js';
import type { Refusal } from '../machine-types.js';
import type { StepContext } from './context.js';

export interface AdmitInput {
  readonly id: string;
  readonly until: 'ready' | 'done';
  /** What only the scheduler can know, such as that a prerequisite has failed in this run. */
  readonly refusal?: Refusal;
}

/** Lets an issue into the machine, with the attempt that an earlier run kept, or says why not. */
export async function admitIssue(
  { project }: StepContext,
  { id, until, refusal }: AdmitInput,
): Promise<Refusal | { type: 'ADMITTED'; attempt?: Attempt }> {
  const refused = refusal ?? whyUnworkable(await readIssue(project, id));
  return refused ?? { type: 'ADMITTED', attempt: until === 'done' ? readWork(project, id)?.attempt : undefined };
}

export function whyUnworkable(issue: IssueSummary): Refusal | undefined {
  const { status, damage, decisionNeeded, warnings } = issue;
  if (damage) return { type: decisionNeeded ? 'UNDECIDED' : 'FAILED', reason: formatDiagnostic(damage) };
  if (status === 'unknown') return { type: 'FAILED', reason: warnings.map(formatDiagnostic).join(' ') };
  if (status === 'done') return { type: 'ALREADY_DONE', reason: 'It is done already.' };
  if (status !== 'open' && status !== 'in_progress') return { type: 'BLOCKED', reason: `Its status is ${status}.` };
  return isEpic(issue) ? { type: 'BLOCKED', reason: 'It is an epic; run its children.' } : undefined;
}
