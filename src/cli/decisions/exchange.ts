// The commands that read and write other tools' logs.
import { resolve } from 'node:path';
import { field } from '../../base/input.js';
import {
  type ExportReport,
  exportDecisions,
  IMPORT_FORMATS,
  type ImportReport,
  importDecisions,
} from '../../capture/index.js';
import { oneLine } from '../../formats/text.js';
import { fs } from '../../platform/fs.js';
import { commonOptions, EXIT, loadProject, report } from '../command.js';
import { defineCommand } from '../define-command.js';

export const importLog = defineCommand({
  input: {
    dir: field.text("a repository, a log's folder or one of its files; by default, this project", { positional: true }),
    format: field.oneOf(IMPORT_FORMATS, 'read only this kind of log', { takes: 'name' }),
    prefix: field.text('put this before every id, where two logs use the same ones'),
    dryRun: field.boolean('name the entries, and write nothing'),
  },
  examples: ['tiebreak decisions import --dry-run', 'tiebreak decisions import ../web --format compozy --prefix web-'],
  async run({ dir, ...input }, command) {
    const path = dir === undefined ? undefined : locate(dir, commonOptions(command).config);
    const result = await importDecisions(await loadProject(command), { ...input, path });
    report(command, result, formatImport);
    if (result.skipped.length > 0) process.exitCode = EXIT.failed;
  },
});

export const exportLog = defineCommand({
  input: {
    format: field.oneOf(['madr', 'index'], 'MADR files (default), or a terse index'),
    output: field.text('the folder or file, from the project root (docs/decisions, DECISIONS.md)', {
      short: 'o',
      takes: 'path',
    }),
    check: field.boolean('write nothing, and exit 1 if the export is out of date'),
    dryRun: field.boolean('name the files, and write nothing'),
  },
  examples: ['tiebreak decisions export', 'tiebreak decisions export --format index --check'],
  async run({ check, ...input }, command) {
    const result = await exportDecisions(await loadProject(command), { ...input, dryRun: input.dryRun || check });
    report(command, result, formatExport);
    const fails = result.files.some(({ action }) => (check ? action !== 'unchanged' : action === 'refused'));
    if (fails) process.exitCode = EXIT.failed;
  },
});

/** A relative path counts from `-C`, as in git, and else from where the shell completed it. */
function locate(dir: string, folder = '.'): string {
  return fs.existsSync(resolve(folder, dir)) ? resolve(folder, dir) : resolve(dir);
}

function formatImport({ logs, added, updated, dry_run: dryRun }: ImportReport): string {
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

function formatExport({ files, dry_run: dryRun }: ExportReport): string {
  if (files.length === 0) return 'The log has no decisions to export.';
  const rows = files.filter(({ action }) => action !== 'unchanged');
  if (rows.length === 0) return 'no changes';
  const count = rows.filter(({ action }) => action !== 'refused').length;
  const summary = `${dryRun ? 'Would change' : 'Changed'} ${count} of ${files.length} ${files.length === 1 ? 'file' : 'files'}.`;
  return [...rows.map(({ action, path }) => `${action.padEnd(7)}  ${path}`), summary].join('\n');
}
