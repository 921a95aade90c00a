import type { Command } from 'commander';
import { shellWord } from '../../formats/shell.js';
import { liveLoops } from '../../loops/index.js';
import { runStatus, stop } from '../../workflow/index.js';
import { addExamples, loadProject, report } from '../command.js';
import { note } from '../output.js';

export function define(command: Command): void {
  command.action(async () => {
    const project = await loadProject(command);
    report(command, await stop(project), ({ stopped, killed, pid, leftovers }) => {
      if (!stopped) return `No run is going.${leftovers ? ' What a killed run had left at work has been ended.' : ''}`;
      const next =
        runStatus(project).state === 'finished'
          ? 'It had nothing left to do.'
          : 'The command that started it resumes it.';
      return `${killed ? 'Killed' : 'Stopped'} the run (process ${pid}). ${next}`;
    });
    for (const { loop } of liveLoops(project).filter(({ status }) => status === 'running')) {
      note(`Loop ${loop} is still running. \`tiebreak loop stop ${shellWord(loop)}\` ends it.`);
    }
  });
  addExamples(command, 'tiebreak stop');
}
