import type { Command } from 'commander';
import { mergeLogFile } from '../../decisions/index.js';
import { addExamples, report } from '../command.js';
import { EXIT } from '../exit-codes.js';
import { warn } from '../output.js';

export function define(command: Command): void {
  command
    .argument('<base>', "the common ancestor's version")
    .argument('<ours>', 'our version, which the result replaces')
    .argument('<theirs>', 'their version')
    .argument('<path>', 'the path of the file in the repository')
    .action(async (base: string, ours: string, theirs: string, path: string) => {
      const result = await mergeLogFile({ base, ours, theirs, path });
      for (const message of result.messages) warn(message);
      report(command, result, () => '');
      if (!result.clean) process.exitCode = EXIT.failed;
    });
  addExamples(command, 'tiebreak decisions merge-driver base.yaml ours.yaml theirs.yaml .ll/decisions.yaml');
}
