import { join, posix, resolve } from 'node:path';
import { errorCode, TiebreakError } from '../../base/errors.js';
import type { Log } from '../../decisions/index.js';
import { isUnedited } from '../../decisions/index.js';
import { decodeText } from '../../formats/text.js';
import { listFolder } from '../../platform/files.js';
import { fs } from '../../platform/fs.js';
import { exportedId } from '../adr/exported.js';
import { MARKDOWN, numberOf } from '../adr/recognise.js';
import { indexOf } from './index-file.js';
import { madrOf, titleOf } from './madr.js';

export interface PlannedFile {
  readonly path: string;
  readonly id?: string;
  /** `refused`: the file is not an export, or was edited since. */
  readonly action: 'create' | 'update' | 'remove' | 'unchanged' | 'refused';
  readonly text?: string;
}

export function planIndex(root: string, log: Log, path: string): PlannedFile[] {
  const text = indexOf(log);
  return [{ path, action: actionFor(readText(root, path), text), text }];
}

/** A decision keeps the file that it has. New ones are numbered after every record in the folder. */
export function planMadr(root: string, log: Log, folder: string): PlannedFile[] {
  const present = listFolder(resolve(root, folder), folder).filter(({ name }) => MARKDOWN.test(name));
  const texts = new Map(
    present.filter((one) => one.isFile()).map(({ name }) => [name, readText(root, join(folder, name)) ?? '']),
  );
  const owned = new Map([...texts.keys()].sort().map((name) => [exportedId(texts.get(name) ?? ''), name]));
  // A file that is named by its date has no number.
  let last = Math.max(0, ...present.map(({ name }) => numberOf(name) ?? 0).filter((number) => number < 1e6));
  const decisions = log.entries.filter(({ type, status }) => type === 'decision' && status !== 'dismissed');
  const names = new Map(
    decisions.map((entry) => [
      entry.id,
      owned.get(entry.id) ?? `${String(++last).padStart(4, '0')}-${slugOf(titleOf(entry))}.md`,
    ]),
  );
  return log.entries.flatMap((entry) => {
    const name = names.get(entry.id) ?? (entry.status === 'dismissed' ? owned.get(entry.id) : undefined);
    if (name === undefined) return [];
    const text = names.has(entry.id) ? madrOf(log, entry, names) : undefined;
    return { path: posix.join(folder, name), id: entry.id, action: actionFor(texts.get(name), text), text };
  });
}

function actionFor(present: string | undefined, wanted: string | undefined): PlannedFile['action'] {
  if (present === wanted) return 'unchanged';
  if (present === undefined) return 'create';
  if (!isUnedited(present)) return 'refused';
  return wanted === undefined ? 'remove' : 'update';
}

function slugOf(title: string): string {
  const words =
    title
      .toLowerCase()
      .normalize('NFKD')
      .replace(/\p{M}/gu, '')
      .match(/[a-z\d]+/g) ?? [];
  const slug = words.join('-').slice(0, 60).replace(/-$/, '');
  // Mining passes over `0001-template.md`.
  return slug === '' || /template|skeleton/.test(slug) ? `on-${slug || 'record'}` : slug;
}

function readText(root: string, path: string): string | undefined {
  try {
    return decodeText(fs.readFileSync(resolve(root, path)), path).text.replaceAll('\r\n', '\n');
  } catch (error) {
    const code = errorCode(error);
    if (code === 'ENOENT') return undefined;
    if (code === undefined) throw error;
    throw new TiebreakError(`${path} cannot be read as a file (${code}); name another place with --output`);
  }
}
