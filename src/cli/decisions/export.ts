import { type Command, Option } from 'commander';
import { type ExportReport, exportDecisions } from '../../capture/index.js';
import { addExamples, projectOf, report } from '../command.js';
import { EXIT } from '../exit-codes.js';

export function define(command: Command): void {
  command
    .addOption(new Option('--format <format>', 'MADR files (default), or a terse index').choices(['madr', 'index']))
    .option('-o, --output <path>', 'the folder or file, from the project root (docs/decisions, DECISIONS.md)')
    .option('--check', 'write nothing, and exit 1 if the export is out of date')
    .option('--dry-run', 'name the files, and write nothing')
    .action(async (flags) => {
      const result = await exportDecisions(await projectOf(command), { ...flags, dryRun: flags.dryRun || flags.check });
      report(command, result, render);
      const fails = result.files.some(({ action }) => (flags.check ? action !== 'unchanged' : action === 'refused'));
      if (fails) process.exitCode = EXIT.failed;
    });
  addExamples(command, 'tiebreak decisions export', 'tiebreak decisions export --format index --check');
}

function render({ files, dry_run: dryRun }: ExportReport): string {
  if (files.length === 0) return 'The log has no decisions to export.';
  const rows = files.filter(({ action }) => action !== 'unchanged');
  if (rows.length === 0) return 'no changes';
  const count = rows.filter(({ action }) => action !== 'refused').length;
  const summary = `${dryRun ? 'Would change' : 'Changed'} ${count} of ${files.length} ${files.length === 1 ? 'file' : 'files'}.`;
  return [...rows.map(({ action, path }) => `${action.padEnd(7)}  ${path}`), summary].join('\n');
}
