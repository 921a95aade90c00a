// The steps that prepare an issue, each as a command.

import { field } from '../../base/input.js';
import { openProject } from '../../project/project.js';
import {
  type ConfidenceReport,
  confidenceCheck,
  refine,
  STOP_BELOW,
  type StepResult,
  wire,
} from '../../workflow/index.js';
import { commonOptions, EXIT, loadProject, report } from '../command.js';
import { defineCommand } from '../define-command.js';
import { warn } from '../output.js';
import { formatTable } from '../table.js';
import { describeChange, describeFlag, noteTokens, STEP_INPUT } from './step-command.js';

export const refineCommand = defineCommand({
  input: STEP_INPUT,
  examples: ['tiebreak refine FEAT-007', 'tiebreak refine FEAT-007 --host openai --dry-run'],
  async run(input, command) {
    const result = await refine(await loadProject(command), input);
    report(command, result, () => [...result.added, describeChange(result), ...describeFlag(result)].join('\n'));
    noteTokens(result);
  },
});

export const wireCommand = defineCommand({
  input: STEP_INPUT,
  examples: ['tiebreak wire FEAT-007', 'tiebreak wire FEAT-007 --force --dry-run'],
  async run(input, command) {
    const result = await wire(await loadProject(command), input);
    report(command, result, () =>
      [...result.added, ...result.fyi, ...result.hard_gaps, describeChange(result)].join('\n'),
    );
    noteTokens(result);
  },
});

export const confidenceCommand = defineCommand({
  input: {
    ...STEP_INPUT,
    check: field.boolean(
      `write nothing, and exit 1 if readiness is under ${STOP_BELOW} or a prerequisite is unfinished`,
    ),
  },
  examples: ['tiebreak confidence-check FEAT-007', 'tiebreak confidence-check FEAT-007 --check'],
  async run({ check, ...input }, command) {
    const dryRun = input.dryRun || check;
    const project = await openProject({ cwd: commonOptions(command).config, readOnlyCache: dryRun, onWarning: warn });
    const result = await confidenceCheck(project, { ...input, dryRun });
    report(command, result, formatConfidence);
    noteTokens(result);
    if (check && (result.confidence < STOP_BELOW || result.waits_for.length > 0)) process.exitCode = EXIT.failed;
  },
});

function formatConfidence(result: StepResult<ConfidenceReport>): string {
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
