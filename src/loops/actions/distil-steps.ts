import { timestamp } from '../../base/clock.js';
import { extractFromCompleted, generateDecisions } from '../../capture/index.js';
import { type Entry, summarizeEntry } from '../../decisions/index.js';
import { oneLine } from '../../formats/text.js';
import { type Step, yesIf } from './step.js';

export const generate: Step<'generate'> = async ({ dry_run }, { project }) => {
  const { added, failed } = await generateDecisions(project, { dryRun: dry_run });
  const data = { added: added.length, failed: failed.length };
  return { verdict: yesIf(added.length > 0), output: listed(added, failed), data };
};

export const extract: Step<'extract'> = async (args, { project, host, signal, onOutput }) => {
  // From before the first issue is read: one that is finished meanwhile, past midnight, is not behind a checkpoint.
  const date = timestamp(project.clock).slice(0, 10);
  const { added, failed, stopped } = await extractFromCompleted(project, {
    ...{ since: args.since, issue: args.issue, minConfidence: args.min_confidence, dryRun: args.dry_run, host, signal },
    onProgress: ({ issue, number, total }) => host.kind === 'model' && onOutput(`${number}/${total} ${issue}`),
  });
  signal.throwIfAborted();
  const output = listed(added, failed);
  const data = { added: added.length, failed: failed.length, date };
  if (stopped !== null) return { verdict: 'error', output: `${output}\nIt ended early: ${stopped}`, data };
  return { verdict: failed.length > 0 ? 'partial' : yesIf(added.length > 0), output, data };
};

function listed(added: readonly Entry[], failed: readonly { issue: string; message: string }[]): string {
  return [
    ...added.map((entry) => `${entry.issue}: ${oneLine(summarizeEntry(entry))}`),
    ...failed.map(({ issue, message }) => `${issue} failed: ${oneLine(message)}`),
    `entries added: ${added.length}`,
  ].join('\n');
}
