import type { Command } from 'commander';
import { UsageError } from '../../base/errors.js';
import { type AmendInput, amendEntry, flag, STORED_AS } from '../../decisions/index.js';
import { addExamples, commaList, projectOf } from '../command.js';
import { addIdAndReason, changedKeys, reportChange } from './change-command.js';
import { addFieldOptions } from './entry-options.js';

export function define(command: Command): void {
  addIdAndReason(command)
    .option('--unset <fields>', 'remove these fields, named as their flags; `check` is the whole check', commaList)
    .option('--accept-edit', 'take a hand edit into the history, and seal the entry again');
  addFieldOptions(command).action(
    async (id: string, { acceptEdit, ...flags }: Omit<AmendInput, 'id'> & { acceptEdit?: boolean }) => {
      if (acceptEdit) return accept(command, { ...flags, id });
      const entry = await amendEntry(await projectOf(command), { ...flags, id });
      reportChange(command, entry, () => `Amended ${entry.id}: ${changedKeys(entry.history?.at(-1))}`);
    },
  );
  addExamples(
    command,
    "tiebreak decisions amend 3918de12 --rule 'No console.log outside src/cli' --reason 'The CLI prints'",
    'tiebreak decisions amend 3918de12 --unset check,issue',
    'tiebreak decisions amend 3918de12 --accept-edit',
  );
}

async function accept(command: Command, input: AmendInput): Promise<void> {
  const other = Object.keys(input).find((key) => key === 'unset' || key in STORED_AS);
  if (other)
    throw new UsageError(`--accept-edit cannot be used with ${flag(other)}`, { remedy: 'Accept, then amend.' });
  const { acceptEdit } = await import('../../rules/index.js');
  const entry = await acceptEdit(await projectOf(command), input);
  reportChange(command, entry, () => `Accepted the edit to ${entry.id}: ${changedKeys(entry.history?.at(-1))}`);
}
