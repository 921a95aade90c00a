import type { Command } from 'commander';
import { installLoop } from '../../loops/index.js';
import { projectOf, report } from '../command.js';
import { addLoopExamples } from './program.js';

export function define(command: Command): void {
  command
    .argument('<loop>', 'the name of a built-in loop')
    .option('--force', 'replace a copy that differs')
    .action(async (loop: string, { force }: { force?: boolean }) => {
      report(command, installLoop(await projectOf(command), { loop, force }), ({ path, changed }) =>
        changed ? `Wrote ${path}. It now runs in place of the built-in.` : `${path} is already the built-in's copy.`,
      );
    });
  addLoopExamples(command, 'install fix-quality-and-tests');
}
