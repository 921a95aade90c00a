import type { Command } from 'commander';
import { openProject } from '../../project/project.js';
import { type VerifyInput, verify } from '../../rules/index.js';
import { addExamples, commonOptions } from '../command.js';
import { warn } from '../output.js';
import { reportVerdict } from './fault-lines.js';

export function define(command: Command): void {
  command
    .option('--staged', 'judge what the next commit will hold, and refuse to lose an entry of HEAD')
    .option('--against <revision>', 'also fail on an entry removed since then, or changed without a record')
    .action(async ({ staged, against }: VerifyInput) => {
      const project = await openProject({ cwd: commonOptions(command).config, defaultConfig: true, onWarning: warn });
      reportVerdict(command, await verify(project, { staged, against }));
    });
  addExamples(command, 'tiebreak verify', 'tiebreak verify --staged', 'tiebreak verify --against origin/main');
}
