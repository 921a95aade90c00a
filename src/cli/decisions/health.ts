import type { Command } from 'commander';
import { decisionHealth } from '../../recall/index.js';
import { addExamples, commonOptions, projectOf } from '../command.js';
import { print, printJson } from '../output.js';
import { formatHealth } from '../recall/health-text.js';

export function define(command: Command): void {
  command
    .option('--all', 'list every row, not only the first five of each kind')
    .action(async (flags: { readonly all?: boolean }) => {
      const health = await decisionHealth(await projectOf(command));
      if (commonOptions(command).json) printJson(health);
      else print(formatHealth(health, flags));
    });
  addExamples(command, 'tiebreak decisions health', 'tiebreak decisions health --json');
}
