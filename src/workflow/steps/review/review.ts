import type { Attempt, Review } from '../../../workspace/index.js';
import type { StepContext } from '../context.js';

export interface ReviewInput {
  readonly id: string;
  readonly attempt: Attempt;
}

export async function reviewWork(_step: StepContext, _input: ReviewInput): Promise<Review> {
  return { by: null, criteria: [], findings: [] };
}
