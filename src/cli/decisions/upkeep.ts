// The commands that keep the log's files, and the lists made from them, in order.
import { argument, field } from '../../base/input.js';
import { counted } from '../../base/wording.js';
import { type CompactReport, type SyncedFile, type SyncResult, syncRules } from '../../decisions/index.js';
import { EXIT, loadProject, report } from '../command.js';
import { defineCommand } from '../define-command.js';
import { note, styled, warn } from '../output.js';

export const sync = defineCommand({
  input: { check: field.boolean('write nothing, and exit 1 if a list is out of date') },
  examples: ['tiebreak decisions sync', 'tiebreak decisions sync --check'],
  async run({ check = false }, command) {
    const result = await syncRules(await loadProject(command), { check });
    report(command, result, () => formatSync(result, check));
    if (check && result.changed) process.exitCode = EXIT.failed;
  },
});

export const compact = defineCommand({
  input: { dryRun: field.boolean('say what would be folded, and write nothing') },
  examples: ['tiebreak decisions compact --dry-run', 'tiebreak decisions compact'],
  async run(input, command) {
    const result = await (await import('../../decisions/index.js')).compactLog(await loadProject(command), input);
    report(command, result, formatCompaction);
    if (result.resolved.length > 0 && !result.dry_run) note('To finish the merge, stage the log and commit.');
  },
});

export const mergeDriver = defineCommand({
  input: {
    base: argument(field.text("the common ancestor's version")),
    ours: argument(field.text('our version, which the result replaces')),
    theirs: argument(field.text('their version')),
    path: argument(field.text('the path of the file in the repository')),
  },
  examples: ['tiebreak decisions merge-driver base.yaml ours.yaml theirs.yaml .ll/decisions.yaml'],
  async run(input, command) {
    const result = await (await import('../../decisions/index.js')).mergeLogFile(input);
    for (const message of result.messages) warn(message);
    report(command, result, () => '');
    if (!result.clean) process.exitCode = EXIT.failed;
  },
});

function formatSync({ changed, rules, files }: SyncResult, check: boolean): string {
  if (!changed) return `Up to date: ${counted(rules.length, 'active required rule')}.`;
  const lines = files.filter((file) => file.changed).flatMap((file) => fileLines(file, check));
  return [...lines, ...(check ? ['Run `tiebreak decisions sync`.'] : [])].join('\n');
}

function fileLines({ path, existed, added, removed }: SyncedFile, check: boolean): string[] {
  const found = existed ? `${path} is out of date` : `${path} is missing, as it is from every fresh clone`;
  const done = `${existed ? 'Updated' : 'Created'} ${path}`;
  return [
    `${check ? found : done}${added.length + removed.length > 0 ? ':' : '.'}`,
    ...added.map((rule) => `  ${styled('green', '+')} ${rule}`),
    ...removed.map((rule) => `  ${styled('red', '-')} ${rule}`),
  ];
}

function formatCompaction({ path, dry_run: dryRun, changed, entries, folded, kept, resolved }: CompactReport): string {
  const lines = resolved.map((file) => `${dryRun ? 'Would resolve' : 'Resolved'} the conflict in ${file}`);
  const fragments = `${folded.length} ${folded.length === 1 ? 'fragment' : 'fragments'}`;
  const total = `${entries} ${entries === 1 ? 'entry' : 'entries'} in all`;
  if (folded.length > 0) lines.push(`${dryRun ? 'Would fold' : 'Folded'} ${fragments} into ${path} (${total})`);
  if (lines.length === 0) {
    lines.push(changed ? `${dryRun ? 'Would drop' : 'Dropped'} spare copies from ${path}` : 'Nothing to compact');
  }
  return [...lines, ...kept.map((fragment) => `Kept ${fragment.path}: ${fragment.reason}`)].join('\n');
}
