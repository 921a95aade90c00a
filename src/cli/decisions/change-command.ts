import type { Command } from 'commander';
import type { Change, ChangeReport, Effects } from '../../decisions/index.js';
import { report } from '../command.js';
import { note } from '../output.js';

/** Prints one line about the entry, and notes on stderr what followed from the change. */
export function reportChange<T extends ChangeReport>(command: Command, result: T, done: (result: T) => string): void {
  report(command, result, () => (result.changed ? done(result) : `No change to ${result.id}`));
  noteEffects(result);
}

export function noteEffects({ also_changed: others, synced }: Effects): void {
  for (const { id, from, to } of others) note(`${id} was ${from}, and is now ${to}.`);
  if (synced) note(`Synced the required rules to ${synced}.`);
}

export function changedKeys(change: Change | undefined): string {
  return Object.keys(change?.old ?? {}).join(', ') || 'no earlier values known';
}
