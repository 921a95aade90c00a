import type { Command } from 'commander';
import { type NextIssueInput, nextIssue } from '../../issues/index.js';
import { addExamples, commaList, projectOf, report } from '../command.js';
import { EXIT } from '../exit-codes.js';
import { note } from '../output.js';
import { skipOptimiser } from '../short-lived.js';

export function define(command: Command): void {
  command
    .option('--path', 'print its path instead of its id')
    .option('-s, --skip <ids>', 'leave these out', commaList)
    .option('--include-blocked', 'also consider issues that wait for another')
    .action(async (options: NextIssueInput & { path?: boolean }) => {
      skipOptimiser();
      const next = await nextIssue(await projectOf(command), options);
      report(command, next, () => (options.path ? next?.path : next?.id) ?? '');
      if (next) return;
      note('No active issue is free to start.');
      process.exitCode = EXIT.failed;
    });
  addExamples(command, 'tiebreak issues next-issue --skip BUG-004 --json');
}
