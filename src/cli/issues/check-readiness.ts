import type { Command } from 'commander';
import { type CheckReadinessInput, checkReadiness } from '../../issues/index.js';
import { addExamples, projectOf, report, wholeNumber } from '../command.js';
import { EXIT } from '../exit-codes.js';

export function define(command: Command): void {
  command
    .argument('<id>', 'such as 7, FEAT-007 or P2-FEAT-007')
    .option('--readiness <score>', 'the readiness needed, unless the config sets it (default: 85)', wholeNumber(0, 100))
    .option('--outcome <score>', 'the outcome needed, unless the config sets it (default: 65)', wholeNumber(0, 100))
    .action(async (id: string, options: Omit<CheckReadinessInput, 'id'>) => {
      const result = await checkReadiness(await projectOf(command), { ...options, id });
      report(command, result, () => '');
      process.exitCode = result.ready ? EXIT.ok : EXIT.failed;
    });
  addExamples(command, 'tiebreak issues check-readiness FEAT-007 --json');
}
