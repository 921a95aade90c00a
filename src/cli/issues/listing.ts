// The flags and the output that `list` and `search` share.
import { basename } from 'node:path';
import { type Command, Option } from 'commander';
import type { IssueRow } from '../../issues/index.js';
import { commaList, commonOptions, report, wholeNumber } from '../command.js';
import { note, styled } from '../output.js';
import { formatTable } from '../table.js';

interface Layout {
  readonly flat?: boolean;
  readonly groupBy?: 'type' | 'epic';
  readonly truncate: boolean;
}

export function addListingOptions(command: Command): Command {
  return command
    .option('-T, --type <types>', 'only these types, such as BUG,FEAT', commaList)
    .option('-p, --priority <priorities>', 'only these priorities, such as P1,P2', commaList)
    .option('-S, --status <statuses>', 'only these statuses, or all (default: open)', commaList)
    .option('--label <labels>', 'only issues with one of these labels', commaList)
    .option('--milestone <name>', 'only this milestone')
    .option('--parent <id>', 'only the children of this issue')
    .option('--decision-needed', 'only issues that wait for a decision')
    .option('--no-decision-needed', 'only issues that do not')
    .option('-s, --sort <key>', 'priority, id, type, title, status, created, completed, confidence or outcome')
    .addOption(new Option('--asc', 'lowest or oldest first').conflicts('desc'))
    .option('--desc', 'highest or newest first')
    .option('-n, --limit <count>', 'at most this many', wholeNumber(1))
    .option('--flat', 'one line each: file name and title')
    .addOption(new Option('--group-by <key>', 'group the table').choices(['type', 'epic']))
    .option('--no-truncate', 'keep long titles whole on a terminal')
    .option('--include-summary', 'add each Summary section to the JSON');
}

export function reportListing(command: Command, rows: readonly IssueRow[]): void {
  const layout = command.opts<Layout>();
  if (rows.length === 0 && !commonOptions(command).json) note('No issues match.');
  report(command, rows, () => {
    if (layout.flat) return rows.map(({ path, title }) => `${basename(path)}  ${title}`).join('\n');
    return layout.groupBy ? grouped(rows, layout) : table(rows, layout, '');
  });
}

function grouped(rows: readonly IssueRow[], layout: Layout): string {
  const groups = new Map<string, IssueRow[]>();
  for (const row of rows) {
    const name = layout.groupBy === 'type' ? row.type : row.type === 'EPIC' ? row.id : (row.parent ?? 'No parent');
    if (!groups.get(name)?.push(row)) groups.set(name, [row]);
  }
  return [...groups]
    .map(([name, members]) => `${styled('bold', `${name} (${members.length})`)}\n${table(members, layout, '  ')}`)
    .join('\n\n');
}

// What a row takes besides its title, at most.
const OTHER_COLUMNS = 32;
const FLAGGED = '[decision needed] ';

function table(rows: readonly IssueRow[], { truncate }: Layout, indent: string): string {
  const width = truncate && process.stdout.columns ? process.stdout.columns - OTHER_COLUMNS : Number.POSITIVE_INFINITY;
  const cells = rows.map(({ priority, id, status, title, decision_needed }) => {
    const text = decision_needed ? styled('yellow', FLAGGED) + cut(title, width - FLAGGED.length) : cut(title, width);
    return [priority, id, status, text];
  });
  return formatTable(cells, indent);
}

function cut(text: string, width: number): string {
  const room = Math.max(width, 20);
  return text.length <= room ? text : `${[...text].slice(0, room - 1).join('')}…`;
}
