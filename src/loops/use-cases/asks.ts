import { argument, field, type Input } from '../../base/input.js';
import { shellWord } from '../../formats/shell.js';
import { requirePerson } from '../../project/person.js';
import type { Project } from '../../project/project.js';
import { answerAsk, listAsks } from '../run/run-state.js';
import type { Ask } from '../run/run-types.js';

export interface WaitingAsk extends Ask {
  /** The command line that answers it. */
  readonly command: string;
}

export function waitingAsks(project: Project): WaitingAsk[] {
  return listAsks(project)
    .filter(({ answer }) => answer === undefined)
    .map(withCommand);
}

export function withCommand(ask: Ask): WaitingAsk {
  return { ...ask, command: `tiebreak loop answer ${shellWord(ask.loop)} ANSWER --resume` };
}

export const ANSWER_LOOP_INPUT = {
  loop: argument(field.text('a name or a path')),
  answer: argument(field.text("one of the question's options, or any text if it has none")),
  hash: field.text('refuse unless the question still has this hash, from `inbox --json`', { takes: 'hash' }),
};

/** Records a person's answer. With `hash`, only if the question is still the one that they saw. */
export async function answerLoop(project: Project, input: Input<typeof ANSWER_LOOP_INPUT>): Promise<Ask> {
  await requirePerson(project, "answer a loop's question");
  return answerAsk(project, input);
}
