import type { Command } from 'commander';
import { issuePath } from '../../issues/index.js';
import { addExamples, projectOf, report } from '../command.js';

export function define(command: Command): void {
  command.argument('<id>', 'such as 7, FEAT-007 or P2-FEAT-007').action(async (id: string) => {
    report(command, await issuePath(await projectOf(command), { id }), ({ path }) => path);
  });
  addExamples(command, 'tiebreak issues path FEAT-007');
}
