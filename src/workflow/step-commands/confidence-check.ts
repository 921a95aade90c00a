import type { Project } from '../../project/project.js';
import { type ConfidenceReport, checkConfidence } from '../steps/confidence-check/check-confidence.js';
import { runStep, type StepInput, type StepResult } from './run-step.js';

export function confidenceCheck(project: Project, input: StepInput): Promise<StepResult<ConfidenceReport>> {
  return runStep(project, input, checkConfidence);
}
