import type { Command } from 'commander';
import { refine } from '../../workflow/index.js';
import { addExamples, projectOf, report } from '../command.js';
import { addStepOptions, describeChange, describeFlag, noteTokens, type StepFlags } from './step-command.js';

export function define(command: Command): void {
  addStepOptions(command).action(async (id: string, flags: StepFlags) => {
    const result = await refine(await projectOf(command), { ...flags, id });
    report(command, result, () => [...result.added, describeChange(result), ...describeFlag(result)].join('\n'));
    noteTokens(result);
  });
  addExamples(command, 'tiebreak refine FEAT-007', 'tiebreak refine FEAT-007 --host openai --dry-run');
}
