import type { Command } from 'commander';
import { type Counts, type HookStats, hookStats } from '../../agent-hooks/index.js';
import { counted, truncated } from '../../base/wording.js';
import { oneLine } from '../../formats/text.js';
import { loadProject, report } from '../command.js';
import { formatTable } from '../table.js';

const ROWS_SHOWN = 30;
const STATEMENT_CHARACTERS = 50;
const COLUMNS = ['context', 'notices', 'blocks', 'followed', 'contradicted'] as const;

export async function showStats(command: Command): Promise<void> {
  report(command, await hookStats(await loadProject(command)), render);
}

function render(stats: HookStats): string {
  const { deliveries, conversations, since, entries } = stats;
  if (deliveries === 0) return 'No hook has delivered anything here. `tiebreak init --agent NAME` sets the hooks up.';
  const rows = entries.slice(0, ROWS_SHOWN).map((row) => [oneLine(row.id), ...formatCounts(row), cut(row.statement)]);
  return [
    `Deliveries: ${deliveries} in ${counted(conversations, 'conversation')} since ${since?.slice(0, 10)}`,
    `Afterwards: ${stats.followed} followed, ${stats.contradicted} contradicted, ${stats.excepted} excepted, ` +
      `${stats.no_change} with no change yet, ${stats.not_checkable} not checkable`,
    '',
    formatTable([['entry', ...COLUMNS], ...rows, ['all', ...formatCounts(stats)]]),
    ...(entries.length > ROWS_SHOWN ? [`${entries.length - ROWS_SHOWN} more entries are in --json.`] : []),
  ].join('\n');
}

function formatCounts(counts: Counts): string[] {
  const isChecked = counts.not_checkable < counts.deliveries;
  return COLUMNS.map((name) =>
    isChecked || !['followed', 'contradicted'].includes(name) ? String(counts[name]) : '-',
  );
}

function cut(statement: string | null): string {
  return truncated(oneLine(statement ?? '(no longer in the log)'), STATEMENT_CHARACTERS);
}
