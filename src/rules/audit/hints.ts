// Why something that looks as if it should lift a finding does not.
import type { Entry, Log } from '../../decisions/index.js';
import { coveredPaths, findSuccessors, whyInactive } from '../../decisions/index.js';
import { BrokenPattern } from '../../formats/pattern.js';
import { shellLine } from '../../formats/shell.js';
import { activeExceptions, bindingEntries, excludeSameEffect } from './binding.js';
import type { Case, Problem } from './verdict.js';

/** The log on disk, where it is not the one that judges. */
export interface Pending {
  readonly log: Log;
  /** What its changes have yet to be. */
  readonly until: 'staged' | 'committed';
}

const MOST_HINTS = 3;

/** Makes the hints for each problem of one entry. */
export function createHinter(entry: Entry, given: Case, pending: Pending | undefined): (problem: Problem) => string[] {
  const isOwn = ({ rule_ref }: Entry): boolean => rule_ref === entry.id;
  const changed = pending ? pendingChange(entry, pending) : [];
  const waiting = pending ? excludeSameEffect(activeExceptions(pending.log).filter(isOwn), given.exceptions) : [];
  const exceptions = [...waiting, ...given.exceptions.filter(isOwn)];
  return ({ causes }) => {
    const paths = causes ?? [];
    const near = exceptions.flatMap((exception) => {
      if (!wouldCover({ ...exception, issue: 'any', expires: undefined }, paths, { ...given, issue: 'any' })) return [];
      const idle = wouldCover(exception, paths, given) ? undefined : whyInactive(exception, given);
      if (idle !== undefined) return [`Exception ${exception.id} ${idle}.`];
      if (!pending || !waiting.includes(exception)) return [];
      return [`${coversThis(exception)}, but is not ${pending.until}. ${howToRecord(exception, pending)}`];
    });
    return [...changed, ...near.slice(0, MOST_HINTS)];
  };
}

/** How the hint about an exception that is not yet recorded begins. */
export function coversThis({ id }: Entry): string {
  return `Exception ${id} covers this`;
}

function wouldCover(exception: Entry, paths: readonly string[], given: Case): boolean {
  try {
    return coveredPaths(exception, paths, given).length > 0;
  } catch (error) {
    if (error instanceof BrokenPattern) return false;
    throw error;
  }
}

function pendingChange(entry: Entry, pending: Pending): string[] {
  const onDisk = pending.log.entries.find(({ id }) => id === entry.id);
  if (!onDisk || excludeSameEffect([entry], bindingEntries(pending.log)).length === 0) return [];
  const [changed = onDisk] = findSuccessors(pending.log, onDisk);
  return [`It has been changed or retired, but that is not ${pending.until}. ${howToRecord(changed, pending)}`];
}

function howToRecord(entry: Entry, { log, until }: Pending): string {
  const paths = log.stored.filter((copy) => copy.entry.id === entry.id).map(({ path }) => path);
  return `${until === 'staged' ? 'Stage' : 'Stage and commit'} it: ${shellLine(['git', 'add', ...paths])}`;
}
