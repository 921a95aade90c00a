// The commands that look one thing up.

import { field } from '../../base/input.js';
import { oneLine } from '../../formats/text.js';
import { ISSUE_ID, type IssueCard, issuePath, showIssue } from '../../issues/index.js';
import { loadProject, report } from '../command.js';
import { defineCommand } from '../define-command.js';
import { styled } from '../output.js';
import { formatTable } from '../table.js';

export const show = defineCommand({
  input: ISSUE_ID,
  examples: ['tiebreak issues show FEAT-007'],
  async run({ id }, command) {
    report(command, await showIssue(await loadProject(command), { id }), formatCard);
  },
});

export const path = defineCommand({
  input: ISSUE_ID,
  examples: ['tiebreak issues path FEAT-007'],
  async run({ id }, command) {
    report(command, await issuePath(await loadProject(command), { id }), ({ path }) => path);
  },
});

export const nextId = defineCommand({
  input: { count: field.integer('how many numbers', { short: 'n', min: 1, max: 10_000 }) },
  examples: ['tiebreak issues next-id --count 3'],
  async run(input, command) {
    const { nextIds } = await import('../../issues/index.js');
    report(command, await nextIds(await loadProject(command), input), (numbers) => numbers.join('\n'));
  },
});

function formatCard({ issue_id, title, summary, raw_status: _raw, ...rest }: IssueCard): string {
  const rows = Object.entries(rest).flatMap(([key, value]) => (value ? [[styled('dim', key), oneLine(value)]] : []));
  return [styled('bold', `${issue_id}: ${title}`), formatTable(rows, '  '), ...(summary ? [summary] : [])].join('\n\n');
}
