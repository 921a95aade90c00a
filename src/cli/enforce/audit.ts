import { type Command, Option } from 'commander';
import { UsageError } from '../../base/errors.js';
import { openProject } from '../../project/project.js';
import { type AuditInput, audit } from '../../rules/index.js';
import { addExamples, commonOptions } from '../command.js';
import { print, printJson, warn } from '../output.js';
import { githubAnnotations } from './audit-formats/github.js';
import { sarifLog } from './audit-formats/sarif.js';
import { auditText } from './audit-formats/text.js';

const FORMATS = ['text', 'json', 'github', 'sarif'] as const;
type Flags = AuditInput & { readonly format?: (typeof FORMATS)[number] };

export function define(command: Command): void {
  command
    .option('--staged', 'judge what the next commit will hold, and not the working tree')
    .option('--base <revision>', 'judge the commits made since this branch left that revision')
    .option('--issue <id>', 'judge the files that an issue plans to touch')
    .option('--archetype <name>', 'of the couplings, take only those of this archetype')
    .addOption(new Option('-f, --format <format>', 'how to print the findings').choices(FORMATS))
    .action(async ({ staged, base, issue, archetype, format: given }: Flags) => {
      const { config, json } = commonOptions(command);
      const format = given ?? (json ? 'json' : 'text');
      if (json && format !== 'json' && format !== 'sarif')
        throw new UsageError(`--json contradicts --format ${format}`);
      const project = await openProject({ cwd: config, defaultConfig: true, onWarning: warn });
      const report = await audit(project, { staged, base, issue, archetype, runCommands: true });
      if (format === 'json') printJson(report);
      else if (format === 'sarif') printJson(sarifLog(report));
      else print(format === 'github' ? githubAnnotations(report) : auditText(report));
      if (!report.ok) process.exitCode = 1;
    });
  addExamples(
    command,
    'tiebreak audit',
    'tiebreak audit --staged',
    'tiebreak audit --base origin/main --format github',
    'tiebreak audit --issue FEAT-007',
  );
}
