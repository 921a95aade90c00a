import { oneLine } from '../../formats/text.js';
import type { RunReport } from '../../workflow/index.js';
import { addExamples, EXIT, loadProject, report } from '../command.js';
import { main } from '../main.js';
import { addSharedFlags, type SharedFlags } from './flags.js';
import { runBacklog, summarizeRun, withOverrides } from './legacy-run.js';

void main('ll-auto', (program) => {
  addSharedFlags(program)
    .description("Implement issues one at a time: `tiebreak run --until done` under little-loops' name.")
    .option('-c, --category <name>', 'only this category, such as bugs')
    .option('--force-implement', 'lift the score thresholds; an open decision still holds its issue')
    .action(async (flags: SharedFlags) => {
      const started = new Set<string>();
      const result = await runBacklog(withOverrides(await loadProject(program), flags), flags, {
        workers: 1,
        onProgress(progress) {
          if (progress.type === 'step' && progress.step === 'implement') started.add(progress.id);
        },
      });
      report(program, result, () => [...markers(result, started), summarizeRun(result, flags)].join('\n'));
      const didAny = result.issues.some((issue) => issue.result === 'done' || issue.result === 'ready');
      if (result.stopped !== null || (flags.only && !didAny)) process.exitCode = EXIT.failed;
    });
  addExamples(program, 'll-auto --max-issues 3', 'LL_HOST_CLI=codex ll-auto --only BUG-012');
});

/** The lines by which little-loops' loops learn that an issue never reached the agent. */
function markers({ issues }: RunReport, started: ReadonlySet<string>): string[] {
  return issues.flatMap(({ id, result, headline }) => {
    if (started.has(id)) return [];
    if (result === 'not_ready') return [`CONFIDENCE_GATE_BLOCKED ${id}`];
    return result === 'waiting' || result === 'blocked' ? [`PHASE1_NOT_STARTED ${id} ${oneLine(headline)}`] : [];
  });
}
