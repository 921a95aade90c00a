import { TiebreakError } from '../../base/errors.js';
import type { RunStore } from '../../engine/index.js';
import { lastRecord, streamJournal } from '../../engine/index.js';
import type { Project } from '../../project/project.js';
import type { Loop } from '../loop.js';
import { askIn, type Fold, foldJournal } from './fold.js';
import type { SubLoops } from './preflight.js';
import { loopHash } from './start.js';
import { orWarn } from './stores.js';

interface Wish {
  readonly loop: Loop;
  readonly resume: boolean;
  /** A hash of the input and limits that were asked for. */
  readonly asked: string;
  readonly subLoops: SubLoops;
}

/**
 * The run to go on with. `resume` demands one. Otherwise only a run that waits at a question goes on, when the same is
 * asked again, so that a loop started from a timer neither loses the answer nor asks twice.
 */
export function runToResume(project: Project, store: RunStore, wish: Wish): Fold | undefined {
  const journal = store.journal(store.latest());
  if (wish.resume) return checked(project, foldJournal(journal), wish);
  return orWarn(project, () => {
    const last = lastRecord(journal);
    if (!last || (last.type === 'end' && last.status !== 'stopped')) return undefined;
    const [first] = streamJournal(journal);
    const isSame = first?.type === 'start' && first.request.asked === wish.asked;
    if (askIn(last) && isSame) return checked(project, foldJournal(journal), wish);
    project.warn({ message: `the last run of ${wish.loop.name} was unfinished; this one starts from the beginning` });
    return undefined;
  });
}

function checked(project: Project, fold: Fold, { loop, subLoops }: Wish): Fold {
  const remedy = 'Start a new run with `tiebreak loop run`.';
  if (fold.over || fold.frames.length === 0) {
    throw new TiebreakError(`loop ${loop.name} has no run to resume`, { remedy });
  }
  let current = loop;
  for (const [depth, { progress }] of fold.frames.entries()) {
    if (depth > 0) current = subLoops(progress.name, current);
    if (loopHash(current) === progress.definition) continue;
    throw new TiebreakError(`loop ${current.name} has changed since its run began, so that cannot go on`, { remedy });
  }
  if (JSON.stringify(fold.frames).includes('[redacted]')) {
    const message = 'a saved value held a secret, which the journal does not keep; it now reads [redacted]';
    project.warn({ message, remedy: 'Read secrets from the environment in the state that uses them.' });
  }
  return fold;
}
