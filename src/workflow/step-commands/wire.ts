import type { Project } from '../../project/project.js';
import { type WireReport, wireIssue } from '../steps/refine/wire/wire.js';
import { runStep, type StepInput, type StepResult } from './run-step.js';

export function wire(project: Project, input: StepInput): Promise<StepResult<WireReport>> {
  return runStep(project, input, wireIssue);
}
