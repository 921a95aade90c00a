import type { Command } from 'commander';
import { reportMarkdown, runReport } from '../../workflow/index.js';
import { addExamples, loadProject, report, wholeNumber } from '../command.js';

export function define(command: Command): void {
  command
    .argument('[run]', 'the number of a run; the live or last one by default', wholeNumber(1))
    .action(async (run: number | undefined) =>
      report(command, await runReport(await loadProject(command), run), reportMarkdown),
    );
  addExamples(command, 'tiebreak report', 'tiebreak report 12 --json');
}
