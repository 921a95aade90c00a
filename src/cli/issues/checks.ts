// The checks by which a loop routes. They answer with their exit code.
import { errorMessage, UsageError } from '../../base/errors.js';
import { argument, field } from '../../base/input.js';
import { checkFlag, checkReadiness, ISSUE_ID, READINESS_INPUT } from '../../issues/index.js';
import { EXIT, loadProject, report } from '../command.js';
import { defineCommand } from '../define-command.js';

export const flag = defineCommand({
  input: { ...ISSUE_ID, field: argument(field.text('a frontmatter key, such as decision_needed')) },
  examples: ['tiebreak issues check-flag FEAT-007 decision_needed'],
  async run(input, command) {
    try {
      const result = await checkFlag(await loadProject(command), input);
      report(command, result, () => '');
      process.exitCode = result.set ? EXIT.ok : EXIT.failed;
    } catch (error) {
      // Exit 1 means "not set", so no failure of any kind may use it.
      throw new UsageError(errorMessage(error));
    }
  },
});

export const readiness = defineCommand({
  input: READINESS_INPUT,
  examples: ['tiebreak issues check-readiness FEAT-007 --json'],
  async run(input, command) {
    const result = await checkReadiness(await loadProject(command), input);
    report(command, result, () => '');
    process.exitCode = result.ready ? EXIT.ok : EXIT.failed;
  },
});
