import { UsageError } from '../../base/errors.js';
import { argument, field, pick } from '../../base/input.js';
import { findEntry, readSoundLog } from '../../decisions/index.js';
import { ANSWER_INPUT, answer } from '../../workflow/index.js';
import { loadProject, report } from '../command.js';
import { defineCommand } from '../define-command.js';
import { formatDecideReport } from '../steps/decide-view.js';

export const { define } = defineCommand({
  input: { id: argument(field.text('the log entry that holds the answer')), ...pick(ANSWER_INPUT, 'choose', 'reason') },
  notes: 'If the work has landed or was handed over, a follow-up issue is opened to change it.',
  examples: ["tiebreak decisions change-answer 3918de12 --choose B --reason 'Redis is going away'"],
  async run({ id, choose, reason }, command) {
    const project = await loadProject(command);
    const { entry } = findEntry(await readSoundLog(project), id);
    if (!entry.issue || !entry.question) {
      throw new UsageError(`${entry.id} answers no question of an issue`, {
        remedy: 'Change it with `tiebreak decisions amend`.',
      });
    }
    report(command, await answer(project, { id: entry.issue, replaces: entry.id, choose, reason }), formatDecideReport);
  },
});
