import type { Command } from 'commander';
import { type CaptureInput, type CaptureReport, captureDecisions } from '../../capture/index.js';
import { oneLine } from '../../formats/text.js';
import { addExamples, projectOf, report } from '../command.js';
import { interruptible } from '../run/interrupt.js';
import { reconciliationLines } from './reconciliation-text.js';

export function define(command: Command): void {
  command
    .argument('<issue-or-slug>', 'a finished issue, or a compozy workflow')
    .option('--base <rev>', "compare with REV...HEAD, in place of the issue's commits or the main branch")
    .option('--host <name>', 'the host to ask')
    .option('--dry-run', 'ask the host and show the result, but write nothing')
    .action(async (target: string, flags: Omit<CaptureInput, 'target'>) => {
      const project = await projectOf(command);
      report(command, await interruptible((signal) => captureDecisions(project, { ...flags, target, signal })), render);
    });
  addExamples(command, 'tiebreak decisions capture FEAT-7', 'tiebreak decisions capture feat-invoices --base v1.4');
}

function render({ captured, skipped, degraded, notes, dry_run: dryRun }: CaptureReport): string {
  const skips = skipped.map(({ source, reason }) => oneLine(`SKIPPED ${source}: ${reason}`));
  const why = degraded === null ? [] : [`No usable diff: ${degraded}.`];
  if (captured.length === 0) return [...skips, ...(skips.length > 0 ? why : []), 'no changes'].join('\n');
  const closing = dryRun ? ['Dry run: nothing was written.'] : [];
  return [...captured.flatMap(linesOf), ...skips, ...why, ...notes, ...closing].join('\n');
}

function linesOf(row: CaptureReport['captured'][number]): string[] {
  const { id, title, state, scope, supersession } = row;
  const heading = state === 'candidate' ? 'CANDIDATE' : scope === 'project' ? 'PROMOTED' : 'PROVEN';
  const details = [...reconciliationLines(row), `holds for ${scope === 'project' ? 'the project' : 'this issue only'}`];
  if (supersession) {
    details.push(`would replace ${supersession.replaces}: \`tiebreak decisions confirm ${supersession.proposal}\``);
  }
  return [`${heading} ${row.class} ${id}  ${oneLine(title)}`, ...details.map((line) => `  ${line}`)];
}
