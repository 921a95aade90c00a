import { isCancel, text } from '@clack/prompts';
import { TiebreakError } from '../../base/errors.js';
import { oneLine } from '../../formats/text.js';
import type { Ask } from '../../loops/index.js';
import { answerLoop } from '../../loops/index.js';
import { runningStep } from '../../project/person.js';
import type { Project } from '../../project/project.js';
import { EXIT } from '../command.js';
import { print, printable, warn } from '../output.js';
import { pickFrom } from '../steps/ask-person.js';
import { resumeHint } from './run-text.js';

const LATER = 'Leave it waiting';

/** Puts each loop's question to the person at the terminal. */
export async function answerAsks(project: Project, asks: readonly Ask[]): Promise<void> {
  if (runningStep(project) !== undefined) return;
  for (const ask of asks) {
    const answer = await replyTo(ask);
    if (answer === undefined) continue;
    try {
      await answerLoop(project, { loop: ask.loop, answer, hash: ask.hash });
      print(`Answered. ${resumeHint('tiebreak loop', ask.loop)}`);
    } catch (error) {
      if (!(error instanceof TiebreakError)) throw error;
      // The other questions can still be answered.
      warn(error.diagnostic);
      process.exitCode = EXIT.failed;
    }
  }
}

async function replyTo({ loop, question, options }: Ask): Promise<string | undefined> {
  const message = printable(oneLine(`${loop}: ${question}`));
  if (options.length === 0) {
    const typed = await text({ message, placeholder: 'Enter to leave it waiting' });
    return isCancel(typed) || !typed?.trim() ? undefined : typed;
  }
  // The cursor starts on the way out: a stray Enter must not answer.
  const picked = await pickFrom(message, options, LATER, options.length);
  return picked === undefined ? undefined : options[picked];
}
