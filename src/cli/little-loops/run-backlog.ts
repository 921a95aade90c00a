import type { Project } from '../../project/project.js';
import type { RunInput, RunReport } from '../../workflow/index.js';
import { note } from '../output.js';
import { interruptible } from '../run/interrupt.js';
import { progressView } from '../run/progress-view.js';
import { formatSummary } from '../run/summary.js';
import type { SharedFlags } from './flags.js';
import { legacyRun } from './legacy-run.js';

/** Runs what the shared flags select, and shows as much progress as they ask for. */
export function runBacklog(project: Project, flags: SharedFlags, input: RunInput): Promise<RunReport> {
  const { only, skip, type: types, priority: priorities, label: labels, category, maxIssues, dryRun } = flags;
  const select = { only, skip, types, priorities, labels, category, maxIssues };
  const show = flags.quiet ? undefined : progressView();
  const onProgress: RunInput['onProgress'] = (progress) => {
    input.onProgress?.(progress);
    show?.(progress);
    if (show && flags.verbose && progress.type === 'activity') note(`  ${progress.id}  ${progress.activity}`);
  };
  return interruptible((signal) => legacyRun(project, { ...input, select, dryRun, signal, onProgress }));
}

export function summaryOf(result: RunReport, { only, skip, type, priority, label, category }: SharedFlags): string {
  return `\n${formatSummary(result, Boolean(only ?? skip ?? type ?? priority ?? label ?? category))}`;
}
