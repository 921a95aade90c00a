import type { Entry } from '../../decisions/index.js';
import { kindOf } from '../../formats/file-kinds.js';
import { isSweep } from '../history/co-change.js';
import { dateOf, type History, lastChange } from '../history/history.js';
import { filesOf } from '../history/staleness.js';

export interface Hotspot {
  readonly path: string;
  readonly commits: number;
  readonly last_changed: string;
}

const FEWEST_COMMITS = 3;
const TOP_SHARE = 0.25;

/** The most often changed quarter of the source files, less those that any of `active` governs. The busiest first. */
export function ungovernedHotspots(active: readonly Entry[], history: History): Hotspot[] {
  const files = [...history.tracked]
    .filter((path) => kindOf(path) === 'code')
    .map((path) => ({ path, commits: history.changes.get(path)?.filter((at) => !isSweep(history, at)).length ?? 0 }))
    .sort((one, other) => other.commits - one.commits || (one.path < other.path ? -1 : 1));
  const fewest = Math.max(FEWEST_COMMITS, files[Math.ceil(files.length * TOP_SHARE) - 1]?.commits ?? 0);
  const governed = new Set(active.flatMap((entry) => (entry.type === 'exception' ? [] : filesOf(entry, history))));
  return files.flatMap(({ path, commits }) => {
    const last = lastChange(history, path);
    return last && commits >= fewest && !governed.has(path) ? { path, commits, last_changed: dateOf(last) } : [];
  });
}
