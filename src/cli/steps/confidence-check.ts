import type { Command } from 'commander';
import { openProject } from '../../project/project.js';
import type { ConfidenceReport, StepResult } from '../../workflow/index.js';
import { confidenceCheck, STOP_BELOW } from '../../workflow/index.js';
import { addExamples, commonOptions, report } from '../command.js';
import { EXIT } from '../exit-codes.js';
import { warn } from '../output.js';
import { formatTable } from '../table.js';
import { addStepOptions, describeChange, describeFlag, noteTokens, type StepFlags } from './step-command.js';

export function define(command: Command): void {
  addStepOptions(command)
    .option('--check', `write nothing, and exit 1 if readiness is under ${STOP_BELOW} or a prerequisite is unfinished`)
    .action(async (id: string, { check, ...flags }: StepFlags & { check?: boolean }) => {
      const dryRun = flags.dryRun || check;
      const project = await openProject({ cwd: commonOptions(command).config, readOnlyCache: dryRun, onWarning: warn });
      const result = await confidenceCheck(project, { ...flags, id, dryRun });
      report(command, result, render);
      noteTokens(result);
      if (check && (result.confidence < STOP_BELOW || result.waits_for.length > 0)) process.exitCode = EXIT.failed;
    });
  addExamples(command, 'tiebreak confidence-check FEAT-007', 'tiebreak confidence-check FEAT-007 --check');
}

function render(result: StepResult<ConfidenceReport>): string {
  const { confidence, outcome, recommendation, scored_by, kept, criteria, gaps, waits_for } = result;
  const scorer = scored_by === 'builtin' ? 'builtin, a heuristic that uses no model' : scored_by;
  const rows = criteria.map(({ name, points, max, reason }) => [name, `${points}/${max}`.padStart(5), reason]);
  return [
    `Readiness ${confidence}/100, outcome ${outcome}/100: ${recommendation}`,
    kept ? `These scores stand (scored by: ${scorer}); --force scores again.` : `Scored by ${scorer}.`,
    ...(kept ? [] : [formatTable(rows, '  ')]),
    ...(gaps.length > 0 ? ['Gaps:', ...gaps.map((gap) => `  - ${gap}`)] : []),
    ...(waits_for.length > 0 ? [`Waits for ${waits_for.join(', ')}.`] : []),
    describeChange(result),
    ...describeFlag(result),
  ].join('\n');
}
