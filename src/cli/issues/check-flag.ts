import type { Command } from 'commander';
import { errorMessage, UsageError } from '../../base/errors.js';
import { checkFlag } from '../../issues/index.js';
import { addExamples, projectOf, report } from '../command.js';
import { EXIT } from '../exit-codes.js';

export function define(command: Command): void {
  command
    .argument('<id>', 'such as 7, FEAT-007 or P2-FEAT-007')
    .argument('<field>', 'a frontmatter key, such as decision_needed')
    .action(async (id: string, field: string) => {
      try {
        const result = await checkFlag(await projectOf(command), { id, field });
        report(command, result, () => '');
        process.exitCode = result.set ? EXIT.ok : EXIT.failed;
      } catch (error) {
        // Exit 1 means "not set", so no failure of any kind may use it.
        throw new UsageError(errorMessage(error));
      }
    });
  addExamples(command, 'tiebreak issues check-flag FEAT-007 decision_needed');
}
