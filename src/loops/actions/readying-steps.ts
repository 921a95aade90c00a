// The steps that take an issue as far as the gate.
import { TiebreakError } from '../../base/errors.js';
import { loadBacklog, readIssue } from '../../issues/index.js';
import type { StepContext } from '../../workflow/index.js';
import { passesGate, STEPS, whyUnworkable } from '../../workflow/index.js';
import { type Step, type StepSetting, yesIf } from './step.js';

function stepContext({ project, host, signal }: StepSetting, dryRun = false): StepContext {
  return { project, host, signal, dryRun };
}

function formatOutput(id: string, headline: string, points: readonly string[] = []): string {
  return [`${id}: ${headline}`, ...points.map((point) => `- ${point}`)].join('\n');
}

export const refine: Step<'refine'> = async ({ id, force, dry_run, gaps = '' }, setting) => {
  const input = { id, force, gaps: gaps.split('\n').filter((gap) => gap.trim() !== '') };
  const report = await STEPS.refine(stepContext(setting, dry_run), input);
  const { changed, decision_needed } = report;
  const headline = changed ? `refined by ${report.refined_by}` : 'nothing to add';
  return {
    verdict: 'yes',
    output: formatOutput(report.id, headline),
    data: { id: report.id, changed, decision_needed },
  };
};

export const wire: Step<'wire'> = async ({ id, force, dry_run }, setting) => {
  const report = await STEPS.wire(stepContext(setting, dry_run), { id, force });
  const { changed, hard_gaps } = report;
  return {
    verdict: yesIf(hard_gaps.length === 0),
    output: formatOutput(report.id, changed ? `wired by ${report.wired_by}` : 'nothing to add', hard_gaps),
    data: { id: report.id, changed },
  };
};

export const confidenceCheck: Step<'confidence-check'> = async ({ id, force, dry_run }, setting) => {
  const report = await STEPS['confidence-check'](stepContext(setting, dry_run), { id, force });
  const { confidence, outcome, recommendation, gaps, waits_for, decision_needed } = report;
  const blocked = waits_for.length > 0;
  const headline = `readiness ${confidence}/100, outcome ${outcome}/100: ${recommendation}`;
  return {
    verdict: yesIf(gaps.length === 0 && !blocked),
    output: formatOutput(report.id, headline, [...gaps, ...waits_for.map((other) => `It waits for ${other}.`)]),
    data: { id: report.id, confidence, outcome, blocked, decision_needed },
  };
};

export const decide: Step<'decide'> = async (args, setting) => {
  const { project } = setting;
  const { id } = await readIssue(project, args.id);
  // A loop may not choose where the project says that a person does.
  const isForPerson = [args.decider, project.config.workflow.decider].includes('human');
  const input = { id, decider: isForPerson ? 'human' : 'auto', question: args.question } as const;
  const { questions, flag_set, decided, selected, reason } = await STEPS.decide(
    stepContext(setting, args.dry_run),
    input,
  );
  const points = questions.map(
    (one) => `${one.id} ${one.state}${one.selected ? `, ${one.selected}` : ''}: ${one.reason}`,
  );
  return {
    verdict: yesIf(!flag_set),
    output: formatOutput(
      id,
      flag_set ? 'waits for a person' : 'no decision is open',
      points.length > 0 ? points : [reason],
    ),
    data: { id, decided, selected },
    needsPerson: flag_set && !args.dry_run,
  };
};

export const gate: Step<'gate'> = async (args, setting) => {
  const issue = await readIssue(setting.project, args.id);
  const { id } = issue;
  const closed = whyUnworkable(issue);
  if (closed) {
    const needsPerson = closed.type === 'UNDECIDED';
    return { verdict: 'blocked', output: formatOutput(id, closed.reason), data: { id, gaps: '' }, needsPerson };
  }
  const reading = await STEPS.gate(stepContext(setting), { id });
  const gaps = [...reading.hardGaps, ...reading.gaps];
  const otherwise = reading.flagSet ? 'decision_needed' : reading.blocked ? 'blocked' : 'not_ready';
  return {
    verdict: passesGate(reading) ? 'ready' : otherwise,
    output: formatOutput(id, reading.reason, gaps),
    data: { id, gaps: gaps.join('\n') },
  };
};

export const sumUp: Step<'sum-up'> = async ({ ids = [] }, setting) => {
  const { issues } = await loadBacklog(setting.project);
  const lines: string[] = [];
  let needsPerson = false;
  for (const id of ids) {
    if (issues.some((issue) => issue.id === id && issue.status === 'done')) {
      lines.push(`done: ${id}`);
      continue;
    }
    const { verdict, output } = await gate({ id }, setting).catch((error: unknown) => {
      if (!(error instanceof TiebreakError)) throw error;
      return { verdict: 'failed', output: formatOutput(id, error.message) };
    });
    needsPerson ||= verdict === 'decision_needed' || verdict === 'not_ready';
    lines.push(`${verdict}: ${output}`);
  }
  return { verdict: yesIf(!needsPerson), output: lines.join('\n') || 'No issue was taken up.', needsPerson };
};
