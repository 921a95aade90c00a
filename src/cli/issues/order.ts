// The commands that say what to take up next.
import { field } from '../../base/input.js';
import { NEXT_ISSUE_INPUT, nextIssue, SEQUENCE_INPUT, type SequenceRow, sequenceIssues } from '../../issues/index.js';
import { commonOptions, EXIT, loadProject, report } from '../command.js';
import { defineCommand } from '../define-command.js';
import { note, styled } from '../output.js';
import { skipOptimiser } from '../short-lived.js';
import { formatTable } from '../table.js';

export const next = defineCommand({
  input: { ...NEXT_ISSUE_INPUT, path: field.boolean('print its path instead of its id') },
  examples: ['tiebreak issues next-issue --skip BUG-004 --json'],
  async run({ path, ...input }, command) {
    skipOptimiser();
    const next = await nextIssue(await loadProject(command), input);
    report(command, next, () => (path ? next?.path : next?.id) ?? '');
    if (next) return;
    note('No active issue is free to start.');
    process.exitCode = EXIT.failed;
  },
});

export const sequence = defineCommand({
  input: SEQUENCE_INPUT,
  examples: ['tiebreak issues sequence --limit 20'],
  async run({ limit = 10, ...input }, command) {
    skipOptimiser();
    const rows = await sequenceIssues(await loadProject(command), { ...input, limit });
    if (rows.length === 0 && !commonOptions(command).json) note('No active issues.');
    report(command, rows, () => formatTable(rows.map((row) => [row.priority, row.id, row.title + formatRemarks(row)])));
  },
});

function formatRemarks({ blocked_by, depends_on, in_cycle, decision_needed }: SequenceRow): string {
  const after = [...blocked_by, ...depends_on].join(', ');
  const parts = [after && `after ${after}`, in_cycle && 'in a cycle', decision_needed && 'decision needed'];
  const text = parts.filter(Boolean).join('; ');
  return text && styled('yellow', `  [${text}]`);
}
