import type { Project } from '../../project/project.js';
import { type RefineReport, refineIssue } from '../steps/refine/refine.js';
import { runStep, type StepInput, type StepResult } from './run-step.js';

export function refine(project: Project, input: StepInput): Promise<StepResult<RefineReport>> {
  return runStep(project, input, refineIssue);
}
