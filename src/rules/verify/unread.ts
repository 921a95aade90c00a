import type { Fault } from '../../decisions/index.js';
import { decodeLeniently } from '../../formats/utf8.js';
import type { LogState } from '../log-state.js';

/** What a log may hold beyond the entries that could be read. One broken file is one fault, not one for each link into it. */
export interface Unread {
  /** What looks like an id in a file with a fault. */
  readonly ids: ReadonlySet<string>;
  /** The files with a fault that gave no entry at all. */
  readonly files: ReadonlySet<string>;
}

const ID_KEY = /\bid["']?[ \t]{0,9}:[ \t]{0,9}["']?([^\s"',}]{1,200})/g;

const searched = new WeakMap<LogState, Unread>();

export function unreadParts(state: LogState): Unread {
  const unread = searched.get(state) ?? search(state);
  searched.set(state, unread);
  return unread;
}

function search({ files, log }: LogState): Unread {
  const broken = new Set(log.faults.flatMap(({ path }) => path ?? []));
  const ids = new Set<string>();
  if (broken.size === 0) return { ids, files: broken };
  for (const file of [files.flat, ...files.fragments]) {
    if (!file || !broken.has(file.path)) continue;
    const text = decodeLeniently(file.bytes);
    for (const [, id = ''] of text.matchAll(ID_KEY)) ids.add(id);
  }
  for (const { path, entry } of log.stored) {
    broken.delete(path);
    ids.delete(entry.id);
  }
  return { ids, files: broken };
}

/** The faults that reading found: files, entries that break the schema, and ids that different entries claim. */
export function readingFaults({ log }: LogState): Fault[] {
  if (log.faults.length === 0) return [];
  const idAt = new Map(log.stored.map(({ path, line, entry }) => [`${path}:${line}`, entry.id]));
  return log.faults.map((fault) => {
    const id = fault.message.startsWith('duplicate id') ? idAt.get(`${fault.path}:${fault.line}`) : undefined;
    return {
      level: 'error',
      ...fault,
      ...(id === undefined ? { kind: 'unreadable', entries: [] } : { kind: 'id', entries: [id] }),
    };
  });
}
