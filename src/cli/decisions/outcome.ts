import { type Command, Option } from 'commander';
import { type OutcomeInput, recordOutcome } from '../../decisions/index.js';
import { addExamples, projectOf } from '../command.js';
import { note } from '../output.js';
import { addIdAndReason, reportChange } from './change-command.js';

const RESULTS: readonly OutcomeInput['result'][] = ['worked', 'did_not_work', 'mixed', 'reversed'];

export function define(command: Command): void {
  addIdAndReason(command)
    .addOption(new Option('--result <result>', 'how it turned out').choices(RESULTS).makeOptionMandatory())
    .option('--notes <text>', 'what was seen')
    .option('--measured-at <time>', 'when it was seen (default: now)')
    .option('--force', 'replace an earlier outcome')
    .action(async (id: string, flags: Omit<OutcomeInput, 'id'>) => {
      const entry = await recordOutcome(await projectOf(command), { ...flags, id });
      reportChange(command, entry, () => `Recorded outcome for ${entry.id}: ${flags.result}`);
      if (flags.result === 'reversed' && entry.status === 'active') {
        note(`It is still active. To retire it: tiebreak decisions deprecate ${entry.id}`);
      }
    });
  addExamples(command, "tiebreak decisions outcome 3918de12 --result worked --notes 'No lost sessions in a month'");
}
