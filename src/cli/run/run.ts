import { type Command, Option } from 'commander';
import { LIMITS } from '../../base/limits.js';
import { type RunInput, type RunReport, run } from '../../workflow/index.js';
import { addExamples, commaList, projectOf, report, wholeNumber } from '../command.js';
import { EXIT } from '../exit-codes.js';
import { interruptible } from './interrupt.js';
import { progressView } from './progress-view.js';
import { formatSummary } from './summary.js';

interface Flags extends RunInput {
  readonly skip?: string[];
  readonly type?: string[];
  readonly priority?: string[];
  readonly label?: string[];
  readonly maxIssues?: number;
}

export function define(command: Command): void {
  command
    .argument('[ids...]', 'the issues to run; every open one by default', commaList)
    .addOption(new Option('--until <state>', 'how far to take each issue').choices(['ready', 'done']))
    .option('--host <name>', 'builtin (the default), openai, claude-code, codex, opencode, gemini or command')
    .addOption(new Option('--decider <who>', 'with human, every question waits').choices(['auto', 'human']))
    .option('--workers <count>', 'how many issues to work on at once', wholeNumber(1, LIMITS.workers), 1)
    .addOption(new Option('--land <how>', 'what becomes of proven work').choices(['merge', 'branch', 'pr']))
    .addOption(
      new Option('--overlap <how>', 'whether issues that plan the same files may run at once').choices([
        'avoid',
        'ignore',
      ]),
    )
    .option('--skip <ids>', 'leave these issues out', commaList)
    .option('--type <types>', 'only these types, such as BUG,FEAT', commaList)
    .option('--priority <priorities>', 'only these priorities, such as P0,P1', commaList)
    .option('--label <labels>', 'only issues with one of these labels', commaList)
    .option('--max-issues <count>', 'take up no more issues than this', wholeNumber(0))
    .addOption(new Option('--watch', 'keep running, and take up answers and new issues').conflicts('dryRun'))
    .option('--dry-run', 'forecast the results; write nothing and ask no model')
    .action(async (ids: string[], { skip, type, priority, label, maxIssues, ...flags }: Flags) => {
      const project = await projectOf(command);
      const select = { skip, types: type, priorities: priority, labels: label, maxIssues };
      const onProgress = progressView();
      const result = await interruptible((signal) => run(project, { ...flags, ids, select, signal, onProgress }));
      report(command, result, (done) => `\n${formatSummary(done, Boolean(skip ?? type ?? priority ?? label))}`);
      process.exitCode = exitCodeOf(result);
    });
  addExamples(
    command,
    'tiebreak run',
    'tiebreak run --host claude-code --until done --workers 4 --watch',
    'tiebreak run FEAT-007 BUG-012 --host openai --decider human',
  );
}

function exitCodeOf({ issues, stopped }: RunReport): number {
  const results = new Set(issues.map(({ result }) => result));
  if (stopped !== null || results.has('failed')) return EXIT.failed;
  return results.has('waiting') || results.has('not_ready') ? EXIT.needsPerson : EXIT.ok;
}
