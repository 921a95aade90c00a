// A lock is a folder that holds one file, named after its owner. Renaming a full folder into place succeeds for only
// one taker, and a dead owner is removed by name, so two waiters can never both break the lock and take it.
import { join } from 'node:path';
import { systemClock } from '../base/clock.js';
import type { Diagnostic } from '../base/diagnostics.js';
import { errorCode, TiebreakError } from '../base/errors.js';
import { LIMITS } from '../base/limits.js';
import { fileError, listFolder } from './files.js';
import { fs } from './fs.js';
import { isAlive, isOnThisMachine, ownIdentity, type ProcessIdentity } from './process-identity.js';

export interface Lock {
  release(): void;
}

/** Runs `work` while no other process or task holds the lock at `path`. It is not re-entrant. */
export async function withLock<T>(path: string, work: () => T | Promise<T>): Promise<T> {
  const lock = await waitForLock(path);
  try {
    return await work();
  } finally {
    lock.release();
  }
}

/** The limit is for one holder: while the lock changes hands, an unlucky waiter is only in a long queue. */
async function waitForLock(path: string): Promise<Lock> {
  let deadline = Date.now() + LIMITS.lockWaitMs;
  let lastOwner: string | undefined;
  for (let pause = 2; Date.now() < deadline; pause = Math.min(pause * 2, 40)) {
    const lock = tryLock(path);
    if (lock) return lock;
    const owner = listFolder(path)[0]?.name ?? lastOwner;
    if (owner !== lastOwner) deadline = Date.now() + LIMITS.lockWaitMs;
    lastOwner = owner;
    await systemClock.sleep(pause * (0.5 + Math.random()));
  }
  const holder = lockHolder(path);
  throw new TiebreakError(`still locked${holder ? ` by process ${holder.pid} on ${holder.machine}` : ''}`, {
    path,
    remedy: 'Wait for that process, or delete this folder if it is gone.',
  });
}

let attempts = 0;

/** Takes the lock unless a live process holds it. */
export function tryLock(path: string): Lock | undefined {
  const { pid, started, machine, table = '' } = ownIdentity();
  const ownName = [pid, started, machine, attempts++, table].map(encodeURIComponent).join(',');
  const staged = `${path}.${ownName}`;
  try {
    for (const { name, owner } of owners(path)) {
      if (owner && isAlive(owner)) return undefined;
      vacate(path, name);
    }
    fs.mkdirSync(staged, { recursive: true });
    fs.writeFileSync(join(staged, ownName), '');
    if (renamedIntoPlace(staged, path)) return { release: () => vacate(path, ownName) };
    vacate(staged, ownName);
    return undefined;
  } catch (error) {
    throw fileError(error, 'write', path);
  }
}

/** The live process that holds the lock, if any. */
export function lockHolder(path: string): ProcessIdentity | undefined {
  return owners(path).find(({ owner }) => owner && isAlive(owner))?.owner;
}

/** Nothing here can tell whether a holder on another machine still lives, so a person must. */
export function describeRemoteHolder(path: string): Diagnostic | undefined {
  const holder = lockHolder(path);
  if (!holder || isOnThisMachine(holder)) return undefined;
  return {
    path,
    message: `this is locked by process ${holder.pid} on another machine, ${holder.machine}`,
    remedy: "If that process is gone, or that was this machine's name before it restarted, delete this folder.",
  };
}

function owners(path: string): { name: string; owner?: ProcessIdentity }[] {
  return listFolder(path).map(({ name }) => {
    const [pid = '', started = '', machine, , table] = name.split(',');
    if (!/^[1-9]\d*$/.test(pid) || machine === undefined) return { name };
    return {
      name,
      owner: { pid: Number(pid), started: decodeURIComponent(started), machine: decodeURIComponent(machine), table },
    };
  });
}

// Windows says EPERM where the others say that the folder is in use.
const IN_USE = new Set<string | undefined>(['ENOTEMPTY', 'EEXIST', 'EPERM']);

function renamedIntoPlace(staged: string, path: string): boolean {
  try {
    fs.renameSync(staged, path);
    return true;
  } catch (error) {
    if (IN_USE.has(errorCode(error))) return false;
    throw error;
  }
}

function vacate(path: string, ownerName: string): void {
  fs.rmSync(join(path, ownerName), { force: true });
  try {
    fs.rmdirSync(path);
  } catch (error) {
    // Another taker has moved in, or cleared the folder first.
    if (!IN_USE.has(errorCode(error)) && errorCode(error) !== 'ENOENT') throw error;
  }
}
