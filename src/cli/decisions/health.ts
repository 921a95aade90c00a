import { field } from '../../base/input.js';
import { decisionHealth } from '../../recall/index.js';
import { commonOptions, loadProject } from '../command.js';
import { defineCommand } from '../define-command.js';
import { print, printJson } from '../output.js';
import { formatHealth } from '../recall/health-text.js';

export const { define } = defineCommand({
  input: { all: field.boolean('list every row, not only the first five of each kind') },
  examples: ['tiebreak decisions health', 'tiebreak decisions health --json'],
  async run(input, command) {
    const health = await decisionHealth(await loadProject(command));
    if (commonOptions(command).json) printJson(health);
    else print(formatHealth(health, input));
  },
});
