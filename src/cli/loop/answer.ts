import type { Command } from 'commander';
import { answerLoop, requireLatestRun } from '../../loops/index.js';
import { projectOf, report } from '../command.js';
import { loopArgument } from './loop-argument.js';
import { addLoopExamples, programOf } from './program.js';
import { resumeHint } from './run-text.js';

export function define(command: Command): void {
  command
    .argument('<loop>', 'a name or a path', loopArgument)
    .argument('<answer>', "one of the question's options, or any text if it has none")
    .option('--hash <hash>', 'refuse unless the question still has this hash, from `inbox --json`')
    .option('--resume', 'go on with the run at once')
    .action(async (name: string, answer: string, { hash, resume }: { hash?: string; resume?: boolean }) => {
      const project = await projectOf(command);
      const { loop } = requireLatestRun(project, name);
      const ask = await answerLoop(project, { loop, answer, hash });
      if (!resume) return report(command, ask, () => `Answered. ${resumeHint(programOf(command), loop)}`);
      const { attend } = await import('./attend.js');
      const { resumeLoop } = await import('../../loops/index.js');
      await attend(command, {}, (opened, watch) => resumeLoop(opened, { loop }, watch));
    });
  addLoopExamples(command, 'answer release yes --resume');
}
