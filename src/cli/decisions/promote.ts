import { PROMOTE_INPUT } from '../../decisions/index.js';
import { DERIVE_FIELDS, promoteWithCheck } from '../../rules/index.js';
import { loadProject } from '../command.js';
import { defineCommand } from '../define-command.js';
import { note } from '../output.js';
import { reportChange } from './change-command.js';
import { confirmCheck } from './new-check.js';

export const { define } = defineCommand({
  input: { ...PROMOTE_INPUT, ...DERIVE_FIELDS },
  examples: [
    'tiebreak decisions promote 3918de12',
    "tiebreak decisions promote 3918de12 --rule 'Sessions stay out of Redis' --paths src --forbid-import redis",
  ],
  async run(input, command) {
    const entry = await promoteWithCheck(await loadProject(command), input, confirmCheck(command));
    reportChange(command, entry, () => `Promoted ${entry.id} → rule (enforcement: ${entry.enforcement})`);
    if (input.rule === undefined && entry.question) note(`The rule reads: ${entry.rule}`);
  },
});
