import type { Command } from 'commander';
import { oneLine } from '../../formats/text.js';
import { type IssueCard, showIssue } from '../../issues/index.js';
import { addExamples, projectOf, report } from '../command.js';
import { styled } from '../output.js';
import { formatTable } from '../table.js';

export function define(command: Command): void {
  command.argument('<id>', 'such as 7, FEAT-007 or P2-FEAT-007').action(async (id: string) => {
    report(command, await showIssue(await projectOf(command), { id }), render);
  });
  addExamples(command, 'tiebreak issues show FEAT-007');
}

function render({ issue_id, title, summary, raw_status: _raw, ...rest }: IssueCard): string {
  const rows = Object.entries(rest).flatMap(([key, value]) => (value ? [[styled('dim', key), oneLine(value)]] : []));
  return [styled('bold', `${issue_id}: ${title}`), formatTable(rows, '  '), ...(summary ? [summary] : [])].join('\n\n');
}
