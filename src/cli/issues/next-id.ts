import type { Command } from 'commander';
import { nextIds } from '../../issues/index.js';
import { addExamples, projectOf, report, wholeNumber } from '../command.js';

export function define(command: Command): void {
  command
    .option('-n, --count <count>', 'how many numbers', wholeNumber(1, 10_000))
    .action(async (options: { count?: number }) => {
      report(command, await nextIds(await projectOf(command), options), (numbers) => numbers.join('\n'));
    });
  addExamples(command, 'tiebreak issues next-id --count 3');
}
