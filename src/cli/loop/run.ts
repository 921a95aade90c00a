import type { Command } from 'commander';
import { expandedDefinition, planLoop, startLoop } from '../../loops/index.js';
import { projectOf, report, wholeNumber } from '../command.js';
import { addRunFlags, attend, type RunFlags, settingsOf } from './attend.js';
import { loopArgument } from './loop-argument.js';
import { formatLoop } from './loop-text.js';
import { addLoopExamples } from './program.js';

interface Flags extends RunFlags {
  readonly builtin?: boolean;
  readonly dryRun?: boolean;
}

export function define(command: Command): void {
  addRunFlags(command)
    .argument('<loop>', 'a name or a path', loopArgument)
    .argument('[input]', "the loop's input, or a JSON object of context values")
    .option('-n, --max-steps <count>', "in place of the loop's max_steps", wholeNumber(1))
    .option('--max-iterations <count>', 'how many passes a maintain loop makes', wholeNumber(1))
    .option('--builtin', 'look only among the built-in loops')
    .option('--dry-run', 'check the loop and show its plan; run and write nothing')
    .action(async (loop: string, input: string | undefined, flags: Flags) => {
      const request = { ...settingsOf(command, flags), loop, input, builtin: flags.builtin };
      if (!flags.dryRun) return attend(command, flags, (project, watch) => startLoop(project, request, watch));
      const project = await projectOf(command);
      const plan = await planLoop(project, request);
      const text = `${formatLoop(project, plan, flags.verbose)}\n\nThis was a dry run: nothing ran.`;
      report(command, { ...expandedDefinition(plan), dry_run: true }, () => text);
    });
  addLoopExamples(
    command,
    'run refine-to-ready-issue FEAT-007',
    'run autodev --host claude-code --background',
    'run .loops/nightly.yaml --context target=src --dry-run',
  );
}
