import { join } from 'node:path';
import { TiebreakError } from '../../base/errors.js';
import { shortHash } from '../../base/hash.js';
import { type RunStore, runStore } from '../../engine/index.js';
import { listNames } from '../../platform/files.js';
import type { Project } from '../../project/project.js';

const FOLDER = 'loops';

/** The name to give `stopRun` and `runStore`. */
export function loopRunName(loop: string): string {
  return join(FOLDER, fileName(loop));
}

/** Safe in any file system, and different for each loop even where letter case is ignored. */
export function fileName(loop: string): string {
  if (/^[a-z\d][a-z\d_-]{0,99}$/.test(loop)) return loop;
  return `${loop.replace(/[^\w-]+/g, '_').slice(0, 80)}_${shortHash(loop).slice(0, 6)}`;
}

export function loopStore(project: Project, loop: string): RunStore {
  return runStore(project, loopRunName(loop));
}

export function loopStores(project: Project): RunStore[] {
  const names = listNames(join(project.state.own, 'runs', FOLDER)).sort();
  return names.map((name) => runStore(project, join(FOLDER, name)));
}

/** A damaged journal is named, and hides no other. */
export function orWarn<T>(project: Project, read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof TiebreakError)) throw error;
    project.warn(error.diagnostic);
    return undefined;
  }
}
