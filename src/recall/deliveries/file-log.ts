import type { Entry, Log } from '../../decisions/index.js';
import { activeEntries, hashLogFiles, parseLog, readLogFiles } from '../../decisions/index.js';
import type { Project } from '../../project/project.js';
import { listClaims } from '../governing.js';

/** The active entries that can bear on an edit, and the faults of the whole log. */
export type FileLog = Pick<Log, 'entries' | 'faults'>;

/** Cached by the log's content, since loading every entry would take a third of a hook's time. It warns of faults. */
export async function readFileLog(project: Project): Promise<FileLog> {
  const { faults: unread = [], ...files } = readLogFiles(project);
  const all = files.flat ? [files.flat, ...files.fragments] : files.fragments;
  const key = hashLogFiles(all);
  let known = all.length === 0 ? { entries: [], faults: [] } : project.cache.read<FileLog>('log-for-edits', key);
  if (!known) {
    const log = await parseLog(files, project.cache);
    known = { entries: activeEntries(log).filter(bearsOnFiles), faults: log.faults };
    project.cache.write('log-for-edits', key, known);
  }
  const faults = [...unread, ...known.faults];
  for (const fault of faults) project.warn(fault);
  return { entries: known.entries, faults };
}

function bearsOnFiles(entry: Entry): boolean {
  return entry.type === 'exception' || entry.check !== undefined || listClaims(entry).length > 0;
}
