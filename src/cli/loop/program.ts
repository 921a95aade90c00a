// `tiebreak loop` and `ll-loop` share their commands. This is all that differs.
import type { Command } from 'commander';
import type { LoopResult, LoopRunState } from '../../loops/index.js';
import { addExamples } from '../command.js';
import { EXIT } from '../exit-codes.js';

export function isLegacy(command: Command): boolean {
  return command.parent ? isLegacy(command.parent) : command.name() === 'll-loop';
}

export function programOf(command: Command): string {
  return isLegacy(command) ? 'll-loop' : 'tiebreak loop';
}

export function addLoopExamples(command: Command, ...examples: string[]): void {
  addExamples(command, ...examples.map((example) => `${programOf(command)} ${example}`));
}

const LEGACY_FAILURE_TERMINAL = 2;
/** The results for which `tiebreak run` exits 3. */
const PERSON_TERMINALS = ['waiting', 'not_ready'];

export function exitCodeOf({ status, terminated_by, needs_person, final_state }: LoopResult, legacy: boolean): number {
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
