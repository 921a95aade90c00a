import type { Command } from 'commander';
import { stopLoop } from '../../loops/index.js';
import { projectOf, report } from '../command.js';
import { EXIT } from '../exit-codes.js';
import { loopArgument } from './loop-argument.js';
import { addLoopExamples, programOf } from './program.js';
import { resumeHint } from './run-text.js';

export function define(command: Command): void {
  command.argument('<loop>', 'a name or a path', loopArgument).action(async (name: string) => {
    const result = await stopLoop(await projectOf(command), name);
    report(command, result, ({ loop, stopped, killed, pid, leftovers }) =>
      stopped
        ? `${killed ? 'Killed' : 'Stopped'} ${loop} (process ${pid}). ${resumeHint(programOf(command), loop)}`
        : `${loop} is not running.${leftovers > 0 ? ' What a killed run had left at work has been ended.' : ''}`,
    );
    if (!result.stopped) process.exitCode = EXIT.failed;
  });
  addLoopExamples(command, 'stop autodev');
}
