import type { Command } from 'commander';
import { confirmEntry } from '../../decisions/index.js';
import { addExamples, projectOf } from '../command.js';
import { addIdAndReason, reportChange } from './change-command.js';

export function define(command: Command): void {
  addIdAndReason(command).action(async (id: string, { reason }: { reason?: string }) => {
    const entry = await confirmEntry(await projectOf(command), { id, reason });
    reportChange(command, entry, () => `Confirmed ${entry.id}`);
  });
  addExamples(command, 'tiebreak decisions confirm 3918de12');
}
