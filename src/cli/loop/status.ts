import type { Command } from 'commander';
import { TiebreakError } from '../../base/errors.js';
import { counted } from '../../base/wording.js';
import { oneLine } from '../../formats/text.js';
import type { LoopRunState } from '../../loops/index.js';
import { isUnfinished, type LoopStatusReport, latestLoopRuns, requireLatestRun, statusOf } from '../../loops/index.js';
import type { Project } from '../../project/project.js';
import { projectOf, report } from '../command.js';
import { formatTable } from '../table.js';
import { loopArgument } from './loop-argument.js';
import { addLoopExamples, isLegacy, programOf, statusWord } from './program.js';
import { formatStanding, styledStatus } from './run-text.js';

export function define(command: Command): void {
  command
    .argument('[loop]', 'a name or a path; every loop that has run by default', loopArgument)
    .action(async (loop?: string) => {
      const project = await projectOf(command);
      if (loop === undefined) return reportRuns(command, project, latestLoopRuns(project), 'No loop has run here.');
      const run = requireLatestRun(project, loop);
      // Scripts poll `ll-loop status` until it fails.
      if (isLegacy(command) && !isUnfinished(run)) {
        throw new TiebreakError(`${run.loop} has no unfinished run (the last one: ${run.status})`, {
          remedy: '`ll-loop history LOOP` lists its runs.',
        });
      }
      const status = statusOf(project, run);
      report(command, worded(command, status), () => formatStatus(status, programOf(command)));
    });
  addLoopExamples(command, 'status', 'status autodev --json');
}

export function reportRuns(command: Command, project: Project, runs: readonly LoopRunState[], none: string): void {
  const rows = runs.map((run) => [
    oneLine(run.loop),
    styledStatus(run.status),
    oneLine(run.current_state),
    counted(run.iteration, 'step'),
    run.updated_at,
  ]);
  const statuses = runs.map((run) => worded(command, statusOf(project, run)));
  report(command, statuses, () => formatTable(rows) || none);
}

function worded(command: Command, status: LoopStatusReport): object {
  return { ...status, status: statusWord(command, status.status) };
}

function formatStatus(run: LoopStatusReport, program: string): string {
  const standing = {
    ...run,
    final_state: run.current_state,
    iterations: run.iteration,
    duration_ms: run.accumulated_ms,
  };
  const facts = {
    Run: `${run.run} (${oneLine(run.instance)})`,
    Started: run.started_at,
    Updated: run.updated_at,
    Process: run.pid,
    Log: run.log_file,
    Journal: run.journal,
  };
  const rows = Object.entries(facts).flatMap(([label, value]) => (value === null ? [] : [[label, String(value)]]));
  return `${formatStanding(standing, program)}\n\n${formatTable(rows)}`;
}
