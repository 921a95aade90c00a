import { type LandRequest, type LandResult, landWork } from '../../../workspace/index.js';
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
    describe: (attempt) => describeRecord(recordAttempt(attempt), MARKDOWN).map((line) => `- ${line}`),
  });
}
