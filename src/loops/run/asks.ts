// A waiting run's journal ends with its question, and an answer is one more record after that.
import { ChangedError, TiebreakError, UsageError } from '../../base/errors.js';
import { LIMITS } from '../../base/limits.js';
import type { RunStore } from '../../engine/index.js';
import { appendToJournal, lastRecord } from '../../engine/index.js';
import { projectRedactor } from '../../hosts/index.js';
import { tryLock } from '../../platform/lock.js';
import type { Project } from '../../project/project.js';
import { askIn } from './replay.js';
import type { Ask } from './run-types.js';
import { loopStore, loopStores, orWarn } from './stores.js';

/** The questions that loops wait at, those that have an `answer` and only await a resume among them. */
export function listAsks(project: Project): Ask[] {
  return loopStores(project).flatMap((store) => orWarn(project, () => pendingAsk(store)) ?? []);
}

/** Records the answer for the next resume. With `hash`, only to the asking that it names. */
export function answerAsk(project: Project, input: { loop: string; answer: string; hash?: string }): Ask {
  const { loop, hash } = input;
  const store = loopStore(project, loop);
  const lock = pendingAsk(store) && tryLock(store.lock);
  try {
    const pending = lock && pendingAsk(store);
    if (!pending) {
      throw new (hash === undefined ? TiebreakError : ChangedError)(`loop ${loop} is not waiting for an answer`, {
        remedy: 'See what is waiting with `tiebreak inbox`.',
      });
    }
    if (hash !== undefined && hash !== pending.hash) {
      throw new ChangedError(`loop ${loop} now asks another question`, { remedy: 'Read it, and answer again.' });
    }
    const ask = { ...pending, answer: projectRedactor(project).content(accepted(pending, input.answer.trim())) };
    if (hash !== undefined && pending.answer !== undefined && pending.answer !== ask.answer) {
      throw new ChangedError(`loop ${loop} has been answered meanwhile: ${pending.answer}`, {
        remedy: 'To change the answer, use `tiebreak loop answer`.',
      });
    }
    appendToJournal(store.journal(store.latest()), project.clock).append({ type: 'input', values: { ask } });
    return ask;
  } finally {
    lock?.release();
  }
}

function pendingAsk(store: RunStore): Ask | undefined {
  return askIn(lastRecord(store.journal(store.latest())));
}

function accepted({ options }: Ask, answer: string): string {
  if (answer === '') throw new UsageError('the answer is empty');
  if (Buffer.byteLength(answer) > LIMITS.questionBytes) {
    throw new UsageError(`the answer is over ${LIMITS.questionBytes} bytes`, { remedy: 'Name a file instead.' });
  }
  if (options.length === 0 || options.includes(answer)) return answer;
  const option = options.find((one) => one.toLowerCase() === answer.toLowerCase());
  if (option !== undefined) return option;
  throw new UsageError(`${JSON.stringify(answer)} is not an option`, {
    remedy: `Answer one of: ${options.join(', ')}.`,
  });
}
