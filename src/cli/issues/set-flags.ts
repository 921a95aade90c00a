import type { Command } from 'commander';
import { LIMITS } from '../../base/limits.js';
import { type FlagsReport, setFlags } from '../../workflow/index.js';
import { addExamples, projectOf, report } from '../command.js';
import { readInput } from '../read-input.js';

export function define(command: Command): void {
  command
    .argument('<id>', 'the issue, such as FEAT-007')
    .option('--from-notes <file>', 'read this file, or - for stdin, in place of the Confidence Check Notes')
    .option('--dry-run', 'show the result and write nothing')
    .action(async (id: string, { fromNotes, dryRun }: { fromNotes?: string; dryRun?: boolean }) => {
      const notes = fromNotes === undefined ? undefined : await readInput(fromNotes, LIMITS.issueBytes);
      const result = await setFlags(await projectOf(command), { id, notes, dryRun });
      report(command, result, () => render(result, dryRun ? 'would set' : 'set'));
    });
  addExamples(
    command,
    'tiebreak issues set-flags FEAT-007',
    'tiebreak issues set-flags FEAT-007 --from-notes notes.md',
  );
}

function render({ id, set_flags, matched_phrases, suppressed }: FlagsReport, verb: string): string {
  const lines = Object.entries(set_flags).flatMap(([flag, isSet]) => {
    const phrases = matched_phrases[flag]?.join(', ');
    if (isSet) return `${id}: ${verb} ${flag}${phrases ? ` (${phrases})` : ''}`;
    return suppressed[flag] ? `${id}: left ${flag} alone: ${suppressed[flag]}` : [];
  });
  return lines.join('\n') || `${id}: the notes call for no flag.`;
}
