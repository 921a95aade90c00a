import { type Command, Option } from 'commander';
import { ENFORCEMENTS, type PromoteInput, promoteDecision } from '../../decisions/index.js';
import { addExamples, commaList, projectOf } from '../command.js';
import { addIdAndReason, reportChange } from './change-command.js';
import { addCheckOptions } from './entry-options.js';

export function define(command: Command): void {
  addIdAndReason(command)
    .addOption(new Option('--enforcement <level>', 'required by default').choices(ENFORCEMENTS))
    .option('--rule <text>', "the rule's words (default: the decision's)");
  addCheckOptions(command)
    .option('--paths <globs>', 'where the check applies', commaList)
    .option('--force', 'promote even a decision that was reversed or no longer binds')
    .action(async (id: string, flags: Omit<PromoteInput, 'id'>) => {
      const entry = await promoteDecision(await projectOf(command), { ...flags, id });
      reportChange(command, entry, () => `Promoted ${entry.id} → rule (enforcement: ${entry.enforcement})`);
    });
  addExamples(
    command,
    'tiebreak decisions promote 3918de12',
    "tiebreak decisions promote 3918de12 --rule 'Sessions stay out of Redis' --paths src --forbid 'from .redis'",
  );
}
