import type { Command } from 'commander';
import { flagName, UsageError } from '../../base/errors.js';
import { field, grouped } from '../../base/input.js';
import { AMEND_INPUT, type AmendInput, STORED_AS } from '../../decisions/index.js';
import { amendWithCheck, DRAFT_FIELDS } from '../../rules/index.js';
import { loadProject } from '../command.js';
import { defineCommand } from '../define-command.js';
import { changedKeys, reportChange } from './change-command.js';
import { confirmCheck } from './new-check.js';

export const { define } = defineCommand({
  input: {
    ...AMEND_INPUT,
    ...grouped("A rule's check:", DRAFT_FIELDS),
    acceptEdit: field.boolean('take a hand edit into the history, and seal the entry again'),
  },
  examples: [
    "tiebreak decisions amend 3918de12 --rule 'No console.log outside src/cli' --reason 'The CLI prints'",
    'tiebreak decisions amend 3918de12 --unset check,issue',
    'tiebreak decisions amend 3918de12 --accept-edit',
  ],
  async run({ acceptEdit, ...input }, command) {
    if (acceptEdit) return accept(command, input);
    const entry = await amendWithCheck(await loadProject(command), input, confirmCheck(command));
    reportChange(command, entry, () => `Amended ${entry.id}: ${changedKeys(entry.history?.at(-1))}`);
  },
});

async function accept(command: Command, input: AmendInput): Promise<void> {
  const other = Object.keys(input).find((key) => key === 'unset' || key in DRAFT_FIELDS || key in STORED_AS);
  if (other) {
    throw new UsageError(`--accept-edit cannot be used with ${flagName(other)}`, { remedy: 'Accept, then amend.' });
  }
  const { acceptEdit } = await import('../../rules/index.js');
  const entry = await acceptEdit(await loadProject(command), input);
  reportChange(command, entry, () => `Accepted the edit to ${entry.id}: ${changedKeys(entry.history?.at(-1))}`);
}
