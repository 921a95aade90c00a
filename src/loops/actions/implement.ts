import type { Usage } from '../../hosts/index.js';
import { findIssueFile } from '../../issues/index.js';
import type { Project } from '../../project/project.js';
import type { Progress } from '../../workflow/index.js';
import { HostFailedError, run, runReport } from '../../workflow/index.js';
import type { Step, StepSetting } from './step.js';

/** The issue machine itself does the work, so a loop has no way around its gate, its checks or its landing. */
export const implement: Step<'implement'> = async (args, setting) => {
  const { project, meter, attempts, choice, signal, onOutput } = setting;
  const { id } = findIssueFile(project, args.id);
  const cap = meter.capReached(id);
  if (cap) throw new HostFailedError(cap);
  const most = project.config.workflow.max_attempts_per_run;
  if (attempts.used >= most) {
    const message = `the loop has used up workflow.max_attempts_per_run (${most})`;
    throw new HostFailedError({ kind: 'budget', message });
  }

  const onProgress = (progress: Progress): void => {
    if (progress.type === 'step') onOutput(`${id}: ${progress.step}`);
    if (progress.type === 'activity') onOutput(`${id}: ${progress.activity}`);
    if (progress.type === 'paused') onOutput(`${id}: paused until ${progress.until}: ${progress.reason}`);
  };
  const report = await run(withCapsLeft(setting, id), { ...choice, ids: [id], signal, onProgress });
  // The step is then repeated, and the resumed run reports this usage again.
  signal.throwIfAborted();
  meter.record(id, 'implement', report.usage);
  for (const { spent } of (await runReport(project, report.run ?? undefined)).issues) attempts.used += spent.attempts;

  const [outcome] = report.issues;
  if (!outcome) {
    // Whatever ends a run early would end the next issue's too, so either kind ends the loop.
    const message = `the run of ${id} ended early: ${report.stopped}`;
    throw new HostFailedError({ kind: report.exhausted ? 'budget' : 'unreachable', message });
  }
  const { result, reason, branch = null } = outcome;
  return {
    verdict: result,
    output: `${id}: ${result}. ${reason}`.trim(),
    exitCode: result === 'done' || result === 'ready' ? 0 : 1,
    data: { id, result, branch },
    needsPerson: result === 'waiting' || result === 'not_ready',
  };
};

/** Each run has a meter of its own. It gets only what the loop has left, or ten issues could spend ten caps. */
function withCapsLeft({ project, meter, attempts }: StepSetting, id: string): Project {
  const [total, onIssue] = [meter.total(), meter.of(id)];
  const { workflow } = project.config;
  const tokens = ({ input_tokens, output_tokens }: Usage): number => input_tokens + output_tokens;
  const left = {
    max_attempts_per_run: workflow.max_attempts_per_run - attempts.used,
    max_tokens_per_run: workflow.max_tokens_per_run - tokens(total),
    max_tokens_per_issue: workflow.max_tokens_per_issue - tokens(onIssue),
    max_cost_per_run_usd: Number((workflow.max_cost_per_run_usd - total.cost_usd).toFixed(9)),
    max_cost_per_issue_usd: Number((workflow.max_cost_per_issue_usd - onIssue.cost_usd).toFixed(9)),
  };
  return { ...project, config: { ...project.config, workflow: { ...workflow, ...left } } };
}
