import { field } from '../../base/input.js';
import { fs } from '../../platform/fs.js';
import { QUESTION_INPUT, type WhyResult, why } from '../../recall/index.js';
import { commonOptions, loadProject } from '../command.js';
import { defineCommand } from '../define-command.js';
import { print, printJson } from '../output.js';

export const { define } = defineCommand({
  input: {
    ...QUESTION_INPUT,
    query: field.list('a question, or a file or folder; with neither, the health of the log', {
      name: 'question|path',
      positional: true,
      whole: true,
    }),
  },
  examples: [
    'tiebreak why "why are totals kept in cents?"',
    'tiebreak why "why no retries?" --target src/billing --repo ../payments',
    'tiebreak why src/billing/invoice.ts',
  ],
  async run({ query = [], ...input }, command) {
    const project = await loadProject(command);
    const { config = '.', json } = commonOptions(command);
    const result = await why(project, { ...input, query: query.join(' '), from: fs.realpathSync(config) });
    if (json) printJson(result);
    else print(await render(result));
  },
});

async function render(result: WhyResult): Promise<string> {
  if (result.kind === 'question') return (await import('./answer-view.js')).formatAnswer(result);
  if (result.kind === 'path') return (await import('./path-text.js')).formatPathAnswer(result);
  return (await import('./health-text.js')).formatHealth(result);
}
