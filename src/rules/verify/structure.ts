import { conflictFlaws, cycleFlaws, type Fault, placed } from '../../decisions/index.js';
import type { LogState } from '../log-state.js';
import { entryFlaws } from './entry-flaws.js';
import { readingFaults, unreadParts } from './unread.js';

/** The faults that a log has in itself, whatever its seals, its reference files and its past. */
export function structuralFaults(state: LogState): Fault[] {
  const { log } = state;
  const flaws = [...entryFlaws(log, unreadParts(state)), ...cycleFlaws(log), ...conflictFlaws(log)];
  return [...readingFaults(state), ...placed(log, flaws)];
}
