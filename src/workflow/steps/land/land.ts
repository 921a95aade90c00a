import { type Attempt, type LandRequest, type LandResult, landWork } from '../../../workspace/index.js';
import { describeRecord, MARKDOWN, recordAttempt } from '../../record.js';
import type { StepContext } from '../context.js';
import { whyRecalled } from '../gate.js';
import { judgeWork } from '../verify/verify.js';
import { captureForCommit } from './capture.js';

export type LandInput = Pick<LandRequest, 'id' | 'mode' | 'attempt'>;

/** Lands work that was verified and reviewed. The gate is read once more, as the last thing before the commit. */
export function landIssue(step: StepContext, input: LandInput, readGate = whyRecalled): Promise<LandResult> {
  return landWork(step, {
    ...input,
    whyRecalled: () => readGate(step.project, input.id),
    recheck: (work, merged, earlier) => judgeWork(step, work, merged, earlier),
    capture: captureForCommit,
    describe: describeForResolution,
  });
}

function describeForResolution(attempt: Attempt): string[] {
  const record = recordAttempt(attempt);
  // Capture takes the second wording as proof that the decisions were borne out.
  const verdict = record.approved_by ? 'Held, and landed on approval' : "Passed Tiebreak's checks";
  const lead = `${verdict} on top of commit \`${attempt.proof?.base.slice(0, 12)}\``;
  return [lead, ...describeRecord(record, MARKDOWN)].map((line) => `- ${line}`);
}
