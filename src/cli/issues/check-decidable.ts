import type { Command } from 'commander';
import { checkDecidable } from '../../issues/index.js';
import { addExamples, projectOf, report } from '../command.js';
import { EXIT } from '../exit-codes.js';
import { note } from '../output.js';

export function define(command: Command): void {
  command.argument('<id>', 'such as 7, FEAT-007 or P2-FEAT-007').action(async (id: string) => {
    const result = await checkDecidable(await projectOf(command), { id });
    const answered = result.open_questions === 0 ? ', already answered' : '';
    report(command, result, () => (result.decidable ? `Decidable: ${id} has ${result.count} options${answered}` : ''));
    if (result.decidable) return;
    note(
      `OPTIONS_MISSING: ${id} gives no two options. Add "### Option A: …" and "### Option B: …" under Proposed Solution.`,
    );
    process.exitCode = EXIT.failed;
  });
  addExamples(command, 'tiebreak issues check-decidable FEAT-007');
}
