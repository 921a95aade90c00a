import { type Command, Option } from 'commander';
import { type GenerateReport, generateDecisions } from '../../capture/index.js';
import { addExamples, projectOf, report } from '../command.js';
import { EXIT } from '../exit-codes.js';

export function define(command: Command): void {
  command
    .addOption(new Option('--from <source>', 'where the entries come from').choices(['completed']))
    .option('--dry-run', 'name the entries, and write nothing')
    .action(async (flags) => {
      const result = await generateDecisions(await projectOf(command), flags);
      report(command, result, render);
      if (result.failed.length > 0) process.exitCode = EXIT.failed;
    });
  addExamples(command, 'tiebreak decisions generate --dry-run', 'tiebreak decisions generate');
}

function render({ added, dry_run: dryRun }: GenerateReport): string {
  const what = `${added.length} decision ${added.length === 1 ? 'entry' : 'entries'} from completed issues.`;
  if (!dryRun) return `Generated ${what}`;
  return [...added.map(({ id, rule }) => `${id}  ${rule}`.trimEnd()), `Would generate ${what}`].join('\n');
}
