import { TiebreakError } from '../../base/errors.js';
import { unknownWord } from '../../issues/index.js';
import type { Project } from '../../project/project.js';
import { describeFailure, projectCommands, runInCheckout, summarizeFailure } from '../../workflow/index.js';
import type { Step } from './step.js';

const KINDS = ['format', 'build', 'type', 'lint', 'test'] as const;

/** The commands are those that were configured when the run began, so an agent cannot swap one for `true`. */
export const checks: Step<'checks'> = async ({ only = [] }, { project, signal, onOutput }) => {
  const commands =
    only.length > 0
      ? only.map((kind) => findCommand(project, kind))
      : projectCommands({ project, config: project.config });
  if (commands.length === 0) {
    throw new TiebreakError('there is no test, lint or type command', { remedy: 'Set project.test_cmd.' });
  }
  for (const command of commands) {
    onOutput(`${command.kind}: ${command.line}`);
    const run = await runInCheckout(project, command, signal);
    if (run.exitCode !== 0) {
      return {
        verdict: 'no',
        output: `${summarizeFailure(run)}. ${describeFailure(run)}`,
        data: { failed: command.kind },
      };
    }
  }
  return { verdict: 'yes', output: `passed: ${commands.map(({ kind }) => kind).join(', ')}`, data: { failed: null } };
};

function findCommand({ config }: Project, typed: string): { kind: string; line: string } {
  const kind = KINDS.find((known) => known === typed.toLowerCase());
  if (!kind) throw unknownWord('command', typed, KINDS);
  const line = config.project[`${kind}_cmd`]?.trim();
  if (!line) throw new TiebreakError(`there is no ${kind} command`, { remedy: `Set project.${kind}_cmd.` });
  return { kind, line };
}
