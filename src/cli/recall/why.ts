import type { Command } from 'commander';
import { fs } from '../../platform/fs.js';
import { type WhyResult, why } from '../../recall/index.js';
import { addExamples, commonOptions, projectOf, wholeNumber } from '../command.js';
import { print, printJson } from '../output.js';

interface Options {
  readonly target?: string[];
  readonly repo?: string[];
  readonly limit?: number;
}

const repeated = (value: string, earlier: readonly string[] = []): string[] => [...earlier, value];

export function define(command: Command): void {
  command
    .argument('[question|path...]', 'a question, or a file or folder; with neither, the health of the log')
    .option('--target <path>', 'a file or folder that the question is about (repeatable)', repeated)
    .option('--repo <dir>', 'search this repository too (repeatable)', repeated)
    .option('-n, --limit <count>', 'the most entries to give for a question (default: 3)', wholeNumber(1, 100))
    .action(async (words: string[], { target: targets, repo: repos, limit }: Options) => {
      const project = await projectOf(command);
      const { config = '.', json } = commonOptions(command);
      const result = await why(project, {
        query: words.join(' '),
        targets,
        repos,
        limit,
        from: fs.realpathSync(config),
      });
      if (json) printJson(result);
      else print(await render(result));
    });
  addExamples(
    command,
    'tiebreak why "why are totals kept in cents?"',
    'tiebreak why "why no retries?" --target src/billing --repo ../payments',
    'tiebreak why src/billing/invoice.ts',
  );
}

async function render(result: WhyResult): Promise<string> {
  if (result.kind === 'question') return (await import('./answer-view.js')).formatAnswer(result);
  if (result.kind === 'path') return (await import('./path-text.js')).formatPathAnswer(result);
  return (await import('./health-text.js')).formatHealth(result);
}
