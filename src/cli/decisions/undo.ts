import type { Command } from 'commander';
import { undoChange } from '../../decisions/index.js';
import { addExamples, projectOf } from '../command.js';
import { note } from '../output.js';
import { addIdAndReason, changedKeys, reportChange } from './change-command.js';

export function define(command: Command): void {
  addIdAndReason(command).action(async (id: string, { reason }: { reason?: string }) => {
    const entry = await undoChange(await projectOf(command), { id, reason });
    const { undone, issue, question } = entry;
    reportChange(
      command,
      entry,
      () => `Undid the ${undone.action} of ${entry.id} (${undone.at}): ${changedKeys(undone)}`,
    );
    if (undone.action === 'dismiss' && issue && question) {
      note(`The flag of ${issue} is left as it is. If it waits, \`tiebreak inbox\` says how to answer it.`);
    }
  });
  addExamples(command, 'tiebreak decisions undo 3918de12');
}
