import { resolve } from 'node:path';
import { field } from '../../base/input.js';
import { oneLine } from '../../formats/text.js';
import { fs } from '../../platform/fs.js';
import type { Context } from '../../recall/index.js';
import { recallContext } from '../../recall/index.js';
import { commonOptions, loadProject, report } from '../command.js';
import { defineCommand } from '../define-command.js';
import { note } from '../output.js';

export const { define } = defineCommand({
  input: {
    files: field.list('judge by these files, in place of the changes and the branch', {
      positional: true,
      whole: true,
    }),
    budget: field.integer('about how long the text may be (default: 400)', { takes: 'tokens' }),
    explain: field.boolean("add each entry's score and what ties it to the work"),
  },
  examples: ['tiebreak context', 'tiebreak context src/billing/invoice.ts --budget 800 --explain'],
  async run({ files: names = [], budget, explain }, command) {
    const project = await loadProject(command);
    const { config = '.', json } = commonOptions(command);
    const files = names.map((name) => resolve(fs.realpathSync(config), name));
    const context = await recallContext(project, { files, budget });
    report(command, context, ({ text }) => (explain ? `${text}\n\n${explanation(context)}`.trim() : text));
    if (json || context.omitted.length === 0) return;
    note(`${context.omitted.length} more did not fit. A larger --budget shows them.`);
  },
});

function explanation({ items, tokens, budget, working_set: { files, neighbours, branch } }: Context): string {
  const rows = items.map(({ id, score, reasons }) => {
    const ties = reasons.map(({ kind, match }) => (match ? `${kind} ${match}` : kind));
    return `${score.toFixed(2)}  ${oneLine(id)}  ${oneLine(ties.join(', '))}`;
  });
  const sizes = `Files: ${files.length}. Neighbours: ${neighbours.length}. Tokens: about ${tokens} of ${budget}.`;
  return [...rows, branch ? `Branch: ${branch}. ${sizes}` : sizes].join('\n');
}
