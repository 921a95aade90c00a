import { keepingRulesSynced } from '../../decisions/index.js';
import { readIssue } from '../../issues/index.js';
import type { Project } from '../../project/project.js';
import { type AnswerInput, answerIssue } from '../steps/decide/answer.js';
import { type DecideOptions, decideIssue } from '../steps/decide/decide.js';
import type { DecideReport } from '../steps/decide/report.js';
import { type Validation, validateOptions } from '../steps/decide/validate.js';
import { runStep, type StepResult } from './run-step.js';

interface IssueInput {
  readonly id: string;
  readonly dryRun?: boolean;
}

interface DecideInput extends IssueInput, Partial<DecideOptions> {
  readonly host?: string;
}

/** Has the host score an issue's open questions, and answer those that it may. */
export function decide(project: Project, input: DecideInput): Promise<StepResult<DecideReport>> {
  const { decider = project.config.workflow.decider, question, ask } = input;
  return keepingRulesSynced(project, () =>
    runStep(project, input, (context, id) => decideIssue(context, id, { decider, question, ask })),
  );
}

/** Records a person's answer. It needs no host, so a missing key cannot stand in its way. */
export function answer(
  project: Project,
  { id, dryRun = false, ...input }: IssueInput & AnswerInput,
): Promise<DecideReport> {
  return keepingRulesSynced(project, () => answerIssue({ project, dryRun }, id, input));
}

export async function validate(
  project: Project,
  { id, question }: { id: string; question?: string },
): Promise<Validation> {
  return validateOptions(await readIssue(project, id), question);
}
