import type { Command } from 'commander';
import { type CompactReport, compactLog } from '../../decisions/index.js';
import { addExamples, projectOf, report } from '../command.js';
import { note } from '../output.js';

export function define(command: Command): void {
  command.option('--dry-run', 'say what would be folded, and write nothing').action(async (flags) => {
    const result = await compactLog(await projectOf(command), flags);
    report(command, result, render);
    if (result.resolved.length > 0 && !result.dry_run) note('To finish the merge, stage the log and commit.');
  });
  addExamples(command, 'tiebreak decisions compact --dry-run', 'tiebreak decisions compact');
}

function render({ path, dry_run: dryRun, changed, entries, folded, kept, resolved }: CompactReport): string {
  const lines = resolved.map((file) => `${dryRun ? 'Would resolve' : 'Resolved'} the conflict in ${file}`);
  const fragments = `${folded.length} ${folded.length === 1 ? 'fragment' : 'fragments'}`;
  const total = `${entries} ${entries === 1 ? 'entry' : 'entries'} in all`;
  if (folded.length > 0) lines.push(`${dryRun ? 'Would fold' : 'Folded'} ${fragments} into ${path} (${total})`);
  if (lines.length === 0) {
    lines.push(changed ? `${dryRun ? 'Would drop' : 'Dropped'} spare copies from ${path}` : 'Nothing to compact');
  }
  return [...lines, ...kept.map((fragment) => `Kept ${fragment.path}: ${fragment.reason}`)].join('\n');
}
