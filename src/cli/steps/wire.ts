import type { Command } from 'commander';
import { wire } from '../../workflow/index.js';
import { addExamples, projectOf, report } from '../command.js';
import { addStepOptions, describeChange, noteTokens, type StepFlags } from './step-command.js';

export function define(command: Command): void {
  addStepOptions(command).action(async (id: string, flags: StepFlags) => {
    const result = await wire(await projectOf(command), { ...flags, id });
    report(command, result, () =>
      [...result.added, ...result.fyi, ...result.hard_gaps, describeChange(result)].join('\n'),
    );
    noteTokens(result);
  });
  addExamples(command, 'tiebreak wire FEAT-007', 'tiebreak wire FEAT-007 --force --dry-run');
}
