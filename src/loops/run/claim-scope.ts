// Two loops whose scopes overlap do not run at once. A claim is a lock, and beside it a file of the paths it covers.
import { join, resolve, sep } from 'node:path';
import { TiebreakError } from '../../base/errors.js';
import { listNames } from '../../platform/files.js';
import { fs } from '../../platform/fs.js';
import { type Lock, lockHolder, tryLock, withLock } from '../../platform/lock.js';
import { lockPath, type Project } from '../../project/project.js';
import { fileName } from './stores.js';

/** Names the loops whose actions started this process. Their claims cover it. */
export const CALLERS_VARIABLE = 'TIEBREAK_LOOPS';

const PATHS = '.paths';
const POLL_MS = 200;

export function listCallers({ callerEnv }: Project): string[] {
  return callerEnv[CALLERS_VARIABLE]?.split(',') ?? [];
}

export function alreadyRunning(loop: string, pid: number | undefined): TiebreakError {
  return new TiebreakError(`loop ${loop} is already running (process ${pid ?? 'unknown'})`, {
    remedy: 'Wait for it with --queue, or end it with `tiebreak loop stop`.',
  });
}

interface Claim {
  readonly loop: string;
  /** Empty for the whole project. */
  readonly scope: readonly string[];
  readonly queue: boolean;
  readonly signal: AbortSignal | undefined;
}

export async function claimScope(project: Project, { loop, scope, queue, signal }: Claim): Promise<Lock> {
  const folder = lockPath(project, 'loop-scopes');
  const name = fileName(loop);
  const paths = (scope.length > 0 ? scope : ['.']).map((path) => join(resolve(project.root, fixedPart(path)), sep));
  for (;;) {
    const claim = await withLock(`${folder}.lock`, () => {
      const refusal = conflict(folder, name, paths, listCallers(project));
      const lock = refusal ? undefined : tryLock(join(folder, name));
      if (lock) fs.writeFileSync(join(folder, name + PATHS), paths.join('\0'));
      return refusal ?? lock ?? alreadyRunning(loop, lockHolder(join(folder, name))?.pid);
    });
    if (!(claim instanceof TiebreakError)) return claim;
    if (!queue || listCallers(project).includes(name)) throw claim;
    project.warn({ message: `waiting, since ${claim.diagnostic.message}` });
    await project.clock.sleep(POLL_MS, signal);
  }
}

function conflict(folder: string, own: string, paths: readonly string[], callers: readonly string[]) {
  for (const file of listNames(folder).filter((one) => one.endsWith(PATHS))) {
    const name = file.slice(0, -PATHS.length);
    const holder = name === own || callers.includes(name) ? undefined : lockHolder(join(folder, name));
    const theirs = holder ? fs.readFileSync(join(folder, file), 'utf8').split('\0') : [];
    if (!theirs.some((one) => paths.some((other) => one.startsWith(other) || other.startsWith(one)))) continue;
    return new TiebreakError(`loop ${name} (process ${holder?.pid}) is running in a scope that overlaps this one's`, {
      remedy: 'Wait for it with --queue, or give the loops separate paths in `scope`.',
    });
  }
  return undefined;
}

/** A glob claims the folder that it starts in. */
function fixedPart(path: string): string {
  return path.replace(/[^/]*[*?{].*$/s, '');
}
