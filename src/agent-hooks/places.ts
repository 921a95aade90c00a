import { TiebreakError } from '../base/errors.js';
import { isFolder } from '../platform/files.js';
import { ancestors } from '../platform/git/layout.js';
import { locateRoot, openProject, type Project } from '../project/project.js';
import type { HookCall } from './call.js';

export interface Place {
  readonly project: Project;
  /** False where the config is broken, and the defaults stand in for it. */
  readonly configured: boolean;
}

/** Gives the project around a path, which need not exist. Each project is opened once. */
export function placeFinder({ warn }: HookCall): (path: string) => Promise<Place> {
  const places = new Map<string, Promise<Place>>();
  return (path) => {
    const root = locateRoot([...ancestors(path)].find(isFolder));
    const place = places.get(root) ?? open(root, warn);
    places.set(root, place);
    return place;
  };
}

/** A broken config must neither fail every edit, its own repair included, nor leave the log's usual place unguarded. */
async function open(cwd: string, onWarning: HookCall['warn']): Promise<Place> {
  try {
    return { project: await openProject({ cwd, exactRoot: true, onWarning }), configured: true };
  } catch (error) {
    if (!(error instanceof TiebreakError)) throw error;
    onWarning(error.diagnostic);
    return { project: await openProject({ cwd, exactRoot: true, defaultConfig: true, onWarning }), configured: false };
  }
}
