import { UsageError } from '../../base/errors.js';
import { field } from '../../base/input.js';
import { openProject } from '../../project/project.js';
import { AUDIT_INPUT, audit } from '../../rules/index.js';
import { commonOptions } from '../command.js';
import { defineCommand } from '../define-command.js';
import { print, printJson, warn } from '../output.js';
import { githubAnnotations, sarifLog } from './audit-annotations.js';
import { auditText } from './audit-text.js';

const FORMATS = ['text', 'json', 'github', 'sarif'] as const;
export const { define } = defineCommand({
  input: { ...AUDIT_INPUT, format: field.oneOf(FORMATS, 'how to print the findings', { short: 'f' }) },
  examples: [
    'tiebreak audit',
    'tiebreak audit --staged',
    'tiebreak audit --base origin/main --format github',
    'tiebreak audit --all',
    'tiebreak audit --issue FEAT-007',
  ],
  async run({ format: given, ...input }, command) {
    const { config, json } = commonOptions(command);
    const format = given ?? (json ? 'json' : 'text');
    if (json && format !== 'json' && format !== 'sarif') throw new UsageError(`--json contradicts --format ${format}`);
    const project = await openProject({ cwd: config, defaultConfig: true, onWarning: warn });
    const report = await audit(project, { ...input, runCommands: true });
    if (format === 'json') printJson(report);
    else if (format === 'sarif') printJson(sarifLog(report));
    else print(format === 'github' ? githubAnnotations(report) : auditText(report));
    if (!report.ok) process.exitCode = 1;
  },
});
