// One step for one issue, as a command or a tool asks for it.
import { keepingRulesSynced } from '../decisions/index.js';
import { getUsage, selectHost, type Usage } from '../hosts/index.js';
import { readIssue } from '../issues/index.js';
import type { Project } from '../project/project.js';
import type { ConfidenceReport } from './steps/confidence-check/check-confidence.js';
import type { StepContext } from './steps/context.js';
import type { AnswerInput } from './steps/decide/answer.js';
import type { DecideOptions, Validation } from './steps/decide/decide.js';
import type { DecideReport } from './steps/decide/report.js';
import type { RefineReport } from './steps/refine/refine.js';
import type { WireReport } from './steps/refine/wire/wire.js';
import { STEPS } from './steps.js';

interface StepInput {
  readonly id: string;
  readonly host?: string;
  readonly dryRun?: boolean;
  /** Does the step even where it has been done. */
  readonly force?: boolean;
}

export type StepResult<Report> = Report & { readonly dry_run: boolean; readonly usage: Usage };

export function refine(project: Project, input: StepInput): Promise<StepResult<RefineReport>> {
  return runStep(project, input, STEPS.refine);
}

export function wire(project: Project, input: StepInput): Promise<StepResult<WireReport>> {
  return runStep(project, input, STEPS.wire);
}

export function confidenceCheck(project: Project, input: StepInput): Promise<StepResult<ConfidenceReport>> {
  return runStep(project, input, STEPS['confidence-check']);
}

/** Has the host score an issue's open questions, and answer those that it may. */
export function decide(
  project: Project,
  input: Omit<StepInput, 'force'> & Partial<DecideOptions>,
): Promise<StepResult<DecideReport>> {
  return runStep(project, input, STEPS.decide);
}

/** Records a person's answer. It needs no host, so a missing key cannot stand in its way. */
export async function answer(
  project: Project,
  { id, dryRun = false, ...input }: Pick<StepInput, 'id' | 'dryRun'> & AnswerInput,
): Promise<DecideReport> {
  const { answerIssue } = await import('./steps/decide/answer.js');
  return keepingRulesSynced(project, () => answerIssue({ project, dryRun }, id, input));
}

export async function validate(
  project: Project,
  { id, question }: { id: string; question?: string },
): Promise<Validation> {
  const { validateOptions } = await import('./steps/decide/decide.js');
  return validateOptions(await readIssue(project, id), question);
}

/** Runs one step on the chosen host, and adds what it cost. */
async function runStep<Input extends StepInput, Report>(
  project: Project,
  input: Input,
  step: (context: StepContext, input: Input) => Promise<Report>,
): Promise<StepResult<Report>> {
  const { dryRun = false } = input;
  const host = await selectHost(project, { host: input.host });
  return { ...(await step({ project, host, dryRun }, input)), dry_run: dryRun, usage: getUsage(host) };
}
