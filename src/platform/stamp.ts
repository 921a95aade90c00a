import type { Stats } from 'node:fs';
import { errorCode } from '../base/errors.js';
import { fs } from './fs.js';

export type Stamp = readonly [size: number, mtime: number, ctime: number, inode: number];

/** Undefined for a file changed so lately that another edit could still get the same times. */
export function stampOf(path: string, now: number): Stamp | undefined {
  let stats: Stats;
  try {
    stats = fs.statSync(path);
  } catch (error) {
    // Reading the file will name the trouble.
    if (errorCode(error) === undefined) throw error;
    return undefined;
  }
  const { size, mtimeMs, ctimeMs, ino } = stats;
  // Some file systems count in whole seconds, or twos; the rest follow a clock that ticks every few milliseconds.
  const tickMs = ctimeMs % 1000 === 0 ? 2100 : 50;
  return ctimeMs < now - tickMs ? [size, Math.floor(mtimeMs), Math.floor(ctimeMs), ino] : undefined;
}
