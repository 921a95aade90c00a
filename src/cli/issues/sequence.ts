import type { Command } from 'commander';
import { type SequenceInput, type SequenceRow, sequenceIssues } from '../../issues/index.js';
import { addExamples, commaList, commonOptions, projectOf, report, wholeNumber } from '../command.js';
import { note, styled } from '../output.js';
import { skipOptimiser } from '../short-lived.js';
import { formatTable } from '../table.js';

export function define(command: Command): void {
  command
    .option('-T, --type <types>', 'only these types, such as BUG,FEAT', commaList)
    .option('-n, --limit <count>', 'at most this many', wholeNumber(1), 10)
    .action(async (options: SequenceInput) => {
      skipOptimiser();
      const rows = await sequenceIssues(await projectOf(command), options);
      if (rows.length === 0 && !commonOptions(command).json) note('No active issues.');
      report(command, rows, () => formatTable(rows.map((row) => [row.priority, row.id, row.title + remarks(row)])));
    });
  addExamples(command, 'tiebreak issues sequence --limit 20');
}

function remarks({ blocked_by, depends_on, in_cycle, decision_needed }: SequenceRow): string {
  const after = [...blocked_by, ...depends_on].join(', ');
  const parts = [after && `after ${after}`, in_cycle && 'in a cycle', decision_needed && 'decision needed'];
  const text = parts.filter(Boolean).join('; ');
  return text && styled('yellow', `  [${text}]`);
}
