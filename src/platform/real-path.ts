import { join } from 'node:path';
import { fs } from './fs.js';
import { ancestors } from './git/layout.js';

/** With symbolic links and the disk's own letter case resolved, as far as the path exists. */
export function realPath(path: string): string {
  const existing = [...ancestors(path)].find((start) => fs.existsSync(start)) ?? path;
  return join(fs.realpathSync.native(existing), path.slice(existing.length));
}
