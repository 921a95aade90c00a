import { v4 as uuid } from 'uuid';
import { timestamp } from '../base/clock.js';
import type { Project } from '../project/project.js';
import { writeProjectFile } from '../project/write-file.js';
import { admit } from './admit.js';
import type { Entry } from './entry.js';
import { fragmentBytes } from './fragment-bytes.js';
import { supersededIds } from './links.js';
import type { Log } from './log.js';
import { logPaths } from './log-files.js';
import { withLogLock } from './log-lock.js';
import { readLog, readSoundLog } from './read-log.js';
import { sealed } from './seal.js';
import { toEntry } from './to-entry.js';

/** A new entry. Without an `id` it gets a UUID, and without a `timestamp` the present time. */
export type Draft = Pick<Entry, 'type'> & Partial<Omit<Entry, 'schema_version' | 'sequence' | 'history' | 'integrity'>>;

/** Checks a draft against the schema and the log, seals it, and writes it as one new fragment. */
export function addEntry(project: Project, draft: Draft): Promise<Entry> {
  return withLogLock(project, async () => {
    // A chosen id may be in the very file that cannot be read.
    const log = await (draft.id === undefined ? readLog(project) : readSoundLog(project));
    const name = uuid();
    const when = draft.timestamp === undefined ? now(project, log) : {};
    const entry = sealed(withMirroredLinks(toEntry({ ...draft, id: draft.id ?? name, ...when })));
    admit(log, entry, { isMadeNow: draft.timestamp === undefined });
    const path = `${logPaths(project).fragments}/${name}.json`;
    writeProjectFile(project, path, fragmentBytes(entry));
    return entry;
  });
}

/** Timestamps stop at the second, so entries within one are numbered. */
function now(project: Project, log: Log): Pick<Entry, 'timestamp' | 'sequence'> {
  const time = timestamp(project.clock);
  const sequence = log.entries.reduce(
    (next, entry) => (entry.timestamp === time ? Math.max(next, (entry.sequence ?? 0) + 1) : next),
    0,
  );
  return { timestamp: time, sequence: sequence || undefined };
}

/** little-loops reads only the single `supersedes` key. */
export function withMirroredLinks(entry: Entry): Entry {
  const supersedes = [...new Set(supersededIds(entry))];
  if (supersedes.length === 0) return entry;
  return toEntry({ ...entry, supersedes: supersedes[0], links: { ...entry.links, supersedes } });
}
