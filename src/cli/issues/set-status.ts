import { type Command, Option } from 'commander';
import { type SetStatusInput, STATUSES, setStatus } from '../../issues/index.js';
import { addExamples, projectOf, report } from '../command.js';

export function define(command: Command): void {
  command
    .argument('<id>', 'such as 7, FEAT-007 or P2-FEAT-007')
    .argument('<status>', STATUSES.join(', '))
    .option('--reason <code>', 'why it is closed or deferred, such as superseded or low_readiness')
    .addOption(new Option('--by <who>', 'who deferred it').choices(['human', 'automation']))
    .option('--cascade', 'when closing, also change its active children and theirs')
    .option('--cascade-to <status>', 'the status that they get (default: deferred)')
    .action(async (id: string, status: string, options: Omit<SetStatusInput, 'id' | 'status'>) => {
      const result = await setStatus(await projectOf(command), { ...options, id, status });
      const changes = [{ ...result, id }, ...result.cascaded];
      report(command, result, () =>
        changes.map((row) => `${row.id}: ${row.old_status} → ${row.new_status}`).join('\n'),
      );
    });
  addExamples(command, 'tiebreak issues set-status BUG-004 cancelled --reason not_reproducible');
}
