import type { Command } from 'commander';
import { UsageError } from '../../base/errors.js';
import { field, grouped, optional } from '../../base/input.js';
import { ADD_INPUT, NEEDED, type NewEntry } from '../../decisions/index.js';
import { runningStep } from '../../project/person.js';
import type { Project } from '../../project/project.js';
import { addWithCheck, DERIVE_FIELDS } from '../../rules/index.js';
import { commonOptions, EXIT, loadProject, report } from '../command.js';
import { defineCommand } from '../define-command.js';
import { isInteractive, note } from '../output.js';
import { noteEffects } from './change-command.js';
import { confirmCheck } from './new-check.js';

export const { define } = defineCommand({
  description: 'Add a rule, decision, exception or coupling. On a terminal, it asks for what is missing.',
  input: {
    ...ADD_INPUT,
    ...grouped("A rule's check:", DERIVE_FIELDS),
    type: optional(ADD_INPUT.type),
    category: optional(ADD_INPUT.category),
    entryId: field.text('the same as --id', { takes: 'id', conflicts: 'id' }),
  },
  notes: `Every entry needs --type and --category. A rule or decision also needs --rule, an exception
--rule-ref, and a coupling --if-changed and --then-check.`,
  examples: [
    "tiebreak decisions add --type decision --category storage --rule 'Keep sessions in SQLite' --issue FEAT-12",
    "tiebreak decisions add --type rule --category style --rule 'No console.log' --paths src --forbid 'console\\.log'",
    "tiebreak decisions add --type rule --category design --rule 'No new dependencies' --enforcement required",
    "tiebreak decisions add --type rule --category design --rule 'Views use the API' --paths src/ui --forbid-import src/db",
    'tiebreak decisions add --type exception --category style --rule-ref 3918de12 --paths src/cli --expires 2030-01-31',
    "tiebreak decisions add --type coupling --category docs --if-changed 'src/api/**' --then-check docs/api.md",
  ],
  async run({ entryId, ...flags }, command) {
    const project = await loadProject(command);
    const input = await completed(command, project, { ...flags, id: flags.id ?? entryId });
    if (!input) {
      note('Nothing was added.');
      process.exitCode = EXIT.failed;
      return;
    }
    const entry = await addWithCheck(project, input, confirmCheck(command));
    report(command, entry, ({ type, id }) => `Added ${type} entry: ${id}`);
    noteEffects(entry);
  },
});

async function completed(command: Command, project: Project, flags: Partial<NewEntry>): Promise<NewEntry | undefined> {
  const { type, category } = flags;
  const mayAsk = isInteractive() && !commonOptions(command).json && runningStep(project) === undefined;
  if (type !== undefined && category !== undefined && (!mayAsk || NEEDED[type].every((key) => key in flags))) {
    return { ...flags, type, category };
  }
  if (mayAsk) return (await import('./guided-add.js')).askForEntry(project, flags);
  throw new UsageError(`required option '${type ? '--category <text>' : '--type <type>'}' not specified`);
}
