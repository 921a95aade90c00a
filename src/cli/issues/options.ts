// The commands that read an issue's options.
import { checkDecidable, ISSUE_ID, type LocatedOptions, locateOptions } from '../../issues/index.js';
import { EXIT, loadProject, report } from '../command.js';
import { defineCommand } from '../define-command.js';
import { note } from '../output.js';

export const locate = defineCommand({
  input: ISSUE_ID,
  examples: ['tiebreak issues locate-options FEAT-007 --json'],
  async run({ id }, command) {
    report(command, await locateOptions(await loadProject(command), { id }), formatOptions);
  },
});

export const decidable = defineCommand({
  input: ISSUE_ID,
  examples: ['tiebreak issues check-decidable FEAT-007'],
  async run({ id }, command) {
    const result = await checkDecidable(await loadProject(command), { id });
    const answered = result.open_questions === 0 ? ', already answered' : '';
    report(command, result, () => (result.decidable ? `Decidable: ${id} has ${result.count} options${answered}` : ''));
    if (result.decidable) return;
    note(
      `OPTIONS_MISSING: ${id} gives no two options. Add "### Option A: …" and "### Option B: …" under Proposed Solution.`,
    );
    process.exitCode = EXIT.failed;
  },
});

function formatOptions({ id, questions }: LocatedOptions): string {
  if (questions.length === 0) return `${id} gives no options to choose between.`;
  return questions
    .map(({ id, question, answered, selected, options }) => {
      const state = answered ? `answered${selected ? `: Option ${selected}` : ''}` : 'open';
      const rows = options.map(({ label, title, start_line }) => `  ${label}: ${title} (line ${start_line})`);
      return [`${id} (${state}): ${question}`, ...rows].join('\n');
    })
    .join('\n\n');
}
