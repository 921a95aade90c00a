import { join, sep } from 'node:path';
import { TiebreakError } from '../../base/errors.js';
import { LIMITS } from '../../base/limits.js';
import { decodeText } from '../../formats/utf8.js';
import { fileError, listFolder, readBytes } from '../../platform/files.js';
import { fs } from '../../platform/fs.js';
import type { ForeignLog } from './record.js';

/** The files at any depth below a folder whose names match, in order of path. */
export function filesUnder(log: ForeignLog, folder: string, pattern: RegExp): string[] {
  return listFolder(folder, log.name(folder))
    .flatMap((item) => {
      const path = join(folder, item.name);
      if (item.name.startsWith('.')) return [];
      if (item.isDirectory()) return filesUnder(log, path, pattern);
      return pattern.test(item.name) ? path : [];
    })
    .sort();
}

/** What is read is copied into a log that gets committed, so a link must not lead out of `within`. */
export function readLogBytes(
  log: ForeignLog,
  path: string,
  { within = log.root, maxBytes = LIMITS.importFileBytes }: { within?: string; maxBytes?: number } = {},
): Buffer {
  const name = log.name(path);
  const bytes = readBytes(path, { name, maxBytes });
  if (!bytes) throw new TiebreakError('no such file', { path: name, remedy: 'Restore it.' });
  if (!realPath(path, name).startsWith(join(within, sep))) {
    throw new TiebreakError('this links to a file outside the log', { path: name, remedy: 'Put a copy in its place.' });
  }
  return bytes;
}

/** With line feeds for line ends, and no byte-order mark. */
export function readLogText(log: ForeignLog, path: string): string {
  return decodeText(readLogBytes(log, path), log.name(path)).replace(/\r\n?/g, '\n');
}

export function realPath(path: string, name: string): string {
  try {
    return fs.realpathSync.native(path);
  } catch (error) {
    throw fileError(error, 'read', name);
  }
}
