// The commands that look at a loop's runs, stop one or answer it.

import type { Command } from 'commander';
import { TiebreakError } from '../../base/errors.js';
import { argument, field } from '../../base/input.js';
import { counted } from '../../base/wording.js';
import { oneLine } from '../../formats/text.js';
import {
  ANSWER_LOOP_INPUT,
  answerLoop,
  isUnfinished,
  type LoopRunState,
  type LoopStatusReport,
  latestLoopRuns,
  reportLoopStatus,
  requireLatestRun,
  stopLoop,
} from '../../loops/index.js';
import type { Project } from '../../project/project.js';
import { EXIT, loadProject, report } from '../command.js';
import { formatTable } from '../table.js';
import { defineLoopCommand, isLegacy, programName, statusWord } from './program.js';
import { formatStanding, resumeHint, styledStatus } from './run-text.js';

export const status = defineLoopCommand({
  input: { loop: field.text('a name or a path; every loop that has run by default', { positional: true }) },
  examples: ['status', 'status autodev --json'],
  async run({ loop }, command) {
    const project = await loadProject(command);
    if (loop === undefined) return reportRuns(command, project, latestLoopRuns(project), 'No loop has run here.');
    const run = requireLatestRun(project, loop);
    // Scripts poll `ll-loop status` until it fails.
    if (isLegacy(command) && !isUnfinished(run)) {
      throw new TiebreakError(`${run.loop} has no unfinished run (the last one: ${run.status})`, {
        remedy: '`ll-loop history LOOP` lists its runs.',
      });
    }
    const status = reportLoopStatus(project, run);
    report(command, worded(command, status), () => formatStatus(status, programName(command)));
  },
});

export const stop = defineLoopCommand({
  input: { loop: argument(field.text('a name or a path')) },
  examples: ['stop autodev'],
  async run({ loop: name }, command) {
    const result = await stopLoop(await loadProject(command), name);
    report(command, result, ({ loop, stopped, killed, pid, leftovers }) =>
      stopped
        ? `${killed ? 'Killed' : 'Stopped'} ${loop} (process ${pid}). ${resumeHint(programName(command), loop)}`
        : `${loop} is not running.${leftovers > 0 ? ' What a killed run had left at work has been ended.' : ''}`,
    );
    if (!result.stopped) process.exitCode = EXIT.failed;
  },
});

export const answer = defineLoopCommand({
  input: { ...ANSWER_LOOP_INPUT, resume: field.boolean('go on with the run at once') },
  examples: ['answer release yes --resume'],
  async run({ loop: name, resume, ...input }, command) {
    const project = await loadProject(command);
    const { loop } = requireLatestRun(project, name);
    const ask = await answerLoop(project, { ...input, loop });
    if (!resume) return report(command, ask, () => `Answered. ${resumeHint(programName(command), loop)}`);
    const { attend } = await import('./attend.js');
    const { resumeLoop } = await import('../../loops/index.js');
    await attend(command, {}, (opened, watch) => resumeLoop(opened, { loop }, watch));
  },
});

export function reportRuns(command: Command, project: Project, runs: readonly LoopRunState[], none: string): void {
  const rows = runs.map((run) => [
    oneLine(run.loop),
    styledStatus(run.status),
    oneLine(run.current_state),
    counted(run.iteration, 'step'),
    run.updated_at,
  ]);
  const statuses = runs.map((run) => worded(command, reportLoopStatus(project, run)));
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
