// `tiebreak loop` and `ll-loop` share their commands. This is all that differs.

import { resolve } from 'node:path';
import { type Command, InvalidArgumentError } from 'commander';
import type { Schema } from '../../base/input.js';
import type { LoopResult, LoopRunState } from '../../loops/index.js';
import { fs } from '../../platform/fs.js';
import { addExamples, EXIT } from '../command.js';
import { type CommandDefinition, defineCommand } from '../define-command.js';

export function isLegacy(command: Command): boolean {
  return command.parent ? isLegacy(command.parent) : command.name() === 'll-loop';
}

export function programName(command: Command): string {
  return isLegacy(command) ? 'll-loop' : 'tiebreak loop';
}

/** As `defineCommand`, with examples in the words of the program that was called, and LOOP resolved. */
export function defineLoopCommand<S extends Schema>(
  definition: CommandDefinition<S>,
): { define(command: Command): void } {
  return {
    define(command) {
      const examples = definition.examples.map((example) => `${programName(command)} ${example}`);
      defineCommand({ ...definition, examples }).define(command);
      command.registeredArguments.find((argument) => argument.name() === 'loop')?.argParser(loopArgument);
    },
  };
}

export function addLoopExamples(command: Command, ...examples: string[]): void {
  addExamples(command, ...examples.map((example) => `${programName(command)} ${example}`));
}

const LEGACY_FAILURE_TERMINAL = 2;
/** The results for which `tiebreak run` exits 3. */
const PERSON_TERMINALS = ['waiting', 'not_ready'];

export function chooseExitCode(
  { status, terminated_by, needs_person, final_state }: LoopResult,
  legacy: boolean,
): number {
  if (status === 'waiting') return EXIT.needsPerson;
  if (legacy) {
    if (status === 'failed') return LEGACY_FAILURE_TERMINAL;
    return status === 'succeeded' || status === 'handoff' || terminated_by === 'interrupted' ? EXIT.ok : EXIT.failed;
  }
  if (status === 'succeeded') return needs_person ? EXIT.needsPerson : EXIT.ok;
  if (status === 'failed' && PERSON_TERMINALS.includes(final_state)) return EXIT.needsPerson;
  return status === 'handoff' ? EXIT.needsPerson : EXIT.failed;
}

const LEGACY_STATUS: Partial<Record<LoopRunState['status'], string>> = {
  succeeded: 'completed',
  exhausted: 'failed',
  error: 'failed',
  stopped: 'user_stopped',
  handoff: 'awaiting_continuation',
  waiting: 'awaiting_continuation',
};

/** A run's status in the words of the program that was called. */
export function statusWord(command: Command, status: LoopRunState['status']): string {
  return (isLegacy(command) && LEGACY_STATUS[status]) || status;
}

/** A parser for LOOP. A path that the shell completed counts from the working folder, wherever the root is. */
export function loopArgument(typed: string): string {
  if (typed.trim() === '') throw new InvalidArgumentError("Give a loop's name, or the path of its file.");
  return /\.ya?ml$/i.test(typed) && fs.existsSync(typed) ? resolve(typed) : typed;
}
