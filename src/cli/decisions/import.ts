import { resolve } from 'node:path';
import { type Command, Option } from 'commander';
import { IMPORT_FORMATS, type ImportReport, importDecisions } from '../../capture/index.js';
import { oneLine } from '../../formats/text.js';
import { fs } from '../../platform/fs.js';
import { addExamples, commonOptions, projectOf, report } from '../command.js';
import { EXIT } from '../exit-codes.js';

export function define(command: Command): void {
  command
    .argument('[dir]', "a repository, a log's folder or one of its files; by default, this project")
    .addOption(new Option('--format <name>', 'read only this kind of log').choices(IMPORT_FORMATS))
    .option('--prefix <text>', 'put this before every id, where two logs use the same ones')
    .option('--dry-run', 'name the entries, and write nothing')
    .action(async (dir: string | undefined, flags) => {
      const path = dir === undefined ? undefined : locate(dir, commonOptions(command).config);
      const result = await importDecisions(await projectOf(command), { ...flags, path });
      report(command, result, render);
      if (result.skipped.length > 0) process.exitCode = EXIT.failed;
    });
  addExamples(
    command,
    'tiebreak decisions import --dry-run',
    'tiebreak decisions import ../web --format compozy --prefix web-',
  );
}

/** A relative path counts from `-C`, as in git, and else from where the shell completed it. */
function locate(dir: string, folder = '.'): string {
  return fs.existsSync(resolve(folder, dir)) ? resolve(folder, dir) : resolve(dir);
}

function render({ logs, added, updated, dry_run: dryRun }: ImportReport): string {
  const rows = (mark: string, entries: ImportReport['added']): string[] =>
    entries.map(({ id, status, title, rule }) => `${mark} ${id}  ${status}  ${oneLine(title || rule || '')}`);
  const counts = logs.map(
    (log) =>
      `${log.format} (${log.path}): ${log.added} added, ${log.updated} updated, ${log.unchanged} unchanged, ${log.skipped} skipped`,
  );
  const records = logs.flatMap(({ architecture }) => architecture ?? []);
  for (const { added, updated, unchanged, kept } of records) {
    counts.push(`architecture records: ${added} added, ${updated} updated, ${unchanged + kept} unchanged`);
  }
  const closing =
    added.length + updated.length === 0 && records.every((count) => count.added + count.updated === 0)
      ? 'no changes'
      : dryRun && 'Dry run: nothing was written.';
  return [...rows('+', added), ...rows('~', updated), ...counts, ...(closing ? [closing] : [])].join('\n');
}
