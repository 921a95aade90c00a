import { type Command, Option } from 'commander';
import { oneLine } from '../../formats/text.js';
import type { LoopSummary } from '../../loops/index.js';
import { isUnfinished, type LoopFilter, latestLoopRuns, selectLoops } from '../../loops/index.js';
import { commaList, projectOf, report } from '../command.js';
import { styled } from '../output.js';
import { shortened } from '../steps/score-table.js';
import { formatTable } from '../table.js';
import { addLoopExamples, statusWord } from './program.js';
import { reportRuns } from './status.js';

const DESCRIPTION_WIDTH = 80;

interface Flags extends LoopFilter {
  readonly all?: boolean;
  readonly running?: boolean;
  readonly status?: string;
}

export function define(command: Command): void {
  command
    .option('--builtin', 'only the built-in loops')
    .option('-c, --category <name>', 'only this category')
    .option('--label <labels>', 'only loops with one of these labels', commaList)
    .option('-a, --all', 'also internal loops and examples')
    .addOption(
      new Option('--visibility <kind>', 'only loops of this kind').choices(['public', 'internal', 'example', 'all']),
    )
    .option('--running', 'list the runs that are live or can be resumed')
    .option('--status <status>', 'list the latest runs that have this status')
    .action(async ({ all, running, status, ...filter }: Flags) => {
      const project = await projectOf(command);
      if (running || status !== undefined) {
        const runs = latestLoopRuns(project)
          .filter((run) => !running || isUnfinished(run))
          .filter((run) => status === undefined || [run.status, statusWord(command, run.status)].includes(status));
        return reportRuns(command, project, runs, 'No run matches.');
      }
      const loops = selectLoops(project, { ...filter, visibility: filter.visibility ?? (all ? 'all' : 'public') });
      const filled = loops.map((loop) => ({
        ...loop,
        category: loop.category ?? '',
        description: loop.description ?? '',
      }));
      report(command, filled, formatLoops);
    });
  addLoopExamples(command, 'list', 'list --running --json');
}

function formatLoops(loops: readonly LoopSummary[]): string {
  const rows = loops.map(({ name, builtin, description = '' }) => [
    oneLine(name),
    styled('dim', builtin ? 'built-in' : 'project'),
    shortened(oneLine(description), DESCRIPTION_WIDTH),
  ]);
  return formatTable(rows) || 'No loop matches.';
}
