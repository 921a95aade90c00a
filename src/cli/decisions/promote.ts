import { PROMOTE_INPUT, promoteDecision } from '../../decisions/index.js';
import { projectOf } from '../command.js';
import { defineCommand } from '../define-command.js';
import { reportChange } from './change-command.js';

export const { define } = defineCommand({
  input: PROMOTE_INPUT,
  examples: [
    'tiebreak decisions promote 3918de12',
    "tiebreak decisions promote 3918de12 --rule 'Sessions stay out of Redis' --paths src --forbid 'from .redis'",
  ],
  async run(input, command) {
    const entry = await promoteDecision(await projectOf(command), input);
    reportChange(command, entry, () => `Promoted ${entry.id} → rule (enforcement: ${entry.enforcement})`);
  },
});
