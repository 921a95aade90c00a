import { conflictFlaws, cycleFlaws, type Fault, placed } from '../../decisions/index.js';
import type { LogState } from '../log-state.js';
import { entryFlaws } from './entry-flaws.js';
import { readingFaults, unreadParts } from './unread.js';

/** The faults that a log has in itself, whatever its seals, its reference files and its past. */
export function structuralFaults(state: LogState): Fault[] {
  const { log } = state;
  const flaws = [...entryFlaws(log, unreadParts(state)), ...cycleFlaws(log), ...conflictFlaws(log)];
  const repeats = log.stored.flatMap(({ entry, path, repeated }): Fault[] => {
    if (!repeated) return [];
    const message = `entry ${entry.id}: the key ${repeated.key} is given twice, and only the last counts`;
    return [
      { level: 'error', kind: 'key', entries: [entry.id], path, line: repeated.line, message, remedy: 'Keep one.' },
    ];
  });
  return [...readingFaults(state), ...repeats, ...placed(log, flaws)];
}
