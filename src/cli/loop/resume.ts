import type { Command } from 'commander';
import { resumeLoop } from '../../loops/index.js';
import { addRunFlags, attend, type RunFlags, settingsOf } from './attend.js';
import { loopArgument } from './loop-argument.js';
import { addLoopExamples } from './program.js';

export function define(command: Command): void {
  addRunFlags(command)
    .argument('<loop>', 'a name or a path', loopArgument)
    .option('--instance-id <id>', 'refuse unless this is the run that would go on')
    .action((loop: string, flags: RunFlags & { instanceId?: string }) => {
      const request = { ...settingsOf(command, flags), loop, instance: flags.instanceId };
      return attend(command, flags, (project, watch) => resumeLoop(project, request, watch));
    });
  addLoopExamples(command, 'resume autodev', 'resume nightly --context target=lib --background');
}
