// The one check of whether files have changed since something was computed from them. It opens no file.
import type { Stats } from 'node:fs';
import { errorCode } from '../base/errors.js';
import { sha256OfParts } from '../base/hash.js';
import { fs } from './fs.js';

export type Stamp = readonly [size: number, mtime: number, ctime: number, inode: number];

export function toStamp({ size, mtimeMs, ctimeMs, ino }: Stats): Stamp {
  return [size, mtimeMs, ctimeMs, ino];
}

/** Undefined for a file changed so lately that another edit could still get the same times. */
export function readStamp(path: string, now: number): Stamp | undefined {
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

/** A key that changes whenever one of a folder's files does. Undefined while that cannot be told from their times. */
export function stampFiles(folder: string, names: readonly string[], now: number): string | undefined {
  // Thousands of numbers are hashed as they are, which costs far less than printing them.
  const stamps = new Float64Array(names.length * 4);
  let at = 0;
  for (const name of names) {
    const stamp = readStamp(`${folder}/${name}`, now);
    if (!stamp) return undefined;
    stamps.set(stamp, at);
    at += stamp.length;
  }
  return sha256OfParts([names.join('/'), new Uint8Array(stamps.buffer)]);
}
