import { selectHost, type Usage, usageOf } from '../../hosts/index.js';
import type { Project } from '../../project/project.js';
import type { StepContext } from '../steps/context.js';

export interface StepInput {
  readonly id: string;
  readonly host?: string;
  readonly dryRun?: boolean;
  /** Does the step even where it has been done. */
  readonly force?: boolean;
}

export type StepResult<Report> = Report & { readonly dry_run: boolean; readonly usage: Usage };

/** Runs one step on the chosen host, and adds what it cost. */
export async function runStep<Report>(
  project: Project,
  { id, host: name, dryRun = false, force = false }: StepInput,
  step: (context: StepContext, id: string, options: { force: boolean }) => Promise<Report>,
): Promise<StepResult<Report>> {
  const host = await selectHost(project, { host: name });
  const report = await step({ project, host, dryRun }, id, { force });
  return { ...report, dry_run: dryRun, usage: usageOf(host) };
}
