import type { Command } from 'commander';
import { type DeprecateInput, deprecateEntry } from '../../decisions/index.js';
import { addExamples, projectOf } from '../command.js';
import { addIdAndReason, reportChange } from './change-command.js';

export function define(command: Command): void {
  addIdAndReason(command)
    .option('--superseded-by <id>', 'the active entry that takes its place')
    .action(async (id: string, flags: Omit<DeprecateInput, 'id'>) => {
      const entry = await deprecateEntry(await projectOf(command), { ...flags, id });
      const successor = entry.superseded_by ? `, superseded by ${entry.superseded_by.join(', ')}` : '';
      reportChange(command, entry, () => `Deprecated ${entry.id}${successor}`);
    });
  addExamples(
    command,
    "tiebreak decisions deprecate 3918de12 --reason 'The importer is gone'",
    'tiebreak decisions deprecate 3918de12 --superseded-by 7c01b5aa',
  );
}
