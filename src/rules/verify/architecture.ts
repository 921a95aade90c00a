import { TiebreakError } from '../../base/errors.js';
import { LIMITS } from '../../base/limits.js';
import type { Log } from '../../decisions/index.js';
import {
  ARCHITECTURE_DIR,
  type Architecture,
  checkRecords,
  deltaFaults,
  emptyFolder,
  type Fault,
  type Flaw,
  FOLDERS,
  type Folder,
  joinFolders,
  locateFlaws,
  mayBeRecord,
  parseFolder,
  RECORD_TYPES,
  type RecordType,
  readQuietly,
} from '../../decisions/index.js';
import type { Project } from '../../project/project.js';
import type { Snapshot } from '../snapshot.js';

/** Everything wrong with a snapshot's architecture records and deltas. */
export async function verifyArchitecture(project: Project, snapshot: Snapshot, log: Log): Promise<Fault[]> {
  const records = snapshot.kind === 'disk' ? await readQuietly(project) : await readRecords(snapshot);
  const unread = records.faults.map((fault): Fault => ({ level: 'error', kind: 'unreadable', ...fault, entries: [] }));
  // What refers to a record that could not be read is not at fault.
  const between = unread.length + log.faults.length > 0 ? [] : checkRecords(records, log.entries);
  return [
    ...unread,
    ...between.map((fault): Fault => ({ kind: 'architecture', ...fault, entries: [] })),
    ...locateFlaws(log, deltaFlaws(log)),
  ];
}

async function readRecords(snapshot: Snapshot): Promise<Architecture> {
  const folders = new Map<RecordType, Folder>();
  for (const type of RECORD_TYPES) {
    const folder = `${ARCHITECTURE_DIR}/${FOLDERS[type]}`;
    const names = (await snapshot.list(folder)).filter(mayBeRecord).sort();
    const paths = names.map((name) => `${folder}/${name}`);
    const [files, unmerged] = [await snapshot.read(paths), new Set(await snapshot.unmerged(paths))];
    const read = (path: string): Buffer | undefined => {
      if (unmerged.has(path)) throw new TiebreakError('it has a merge conflict', { path, remedy: 'Resolve it.' });
      const bytes = files.get(path);
      if (!bytes || bytes.length <= LIMITS.architectureRecordBytes) return bytes;
      const cause = `the file has ${bytes.length} bytes, over the limit of ${LIMITS.architectureRecordBytes}`;
      throw new TiebreakError(cause, { path, remedy: 'Shorten it.' });
    };
    folders.set(type, parseFolder(type, paths, read));
  }
  return joinFolders((type) => folders.get(type) ?? emptyFolder());
}

function deltaFlaws({ entries }: Log): Flaw[] {
  return entries
    .filter(({ status }) => status !== 'dismissed')
    .flatMap((entry) =>
      (entry.options ?? []).flatMap(({ label, delta }) =>
        (delta ? deltaFaults(delta) : []).slice(0, 1).map(
          (fault): Flaw => ({
            entry,
            kind: 'architecture',
            message: `in the delta of option ${label} of ${entry.id}, ${fault}`,
            remedy: 'Replace it with `tiebreak architecture delta --clear`.',
          }),
        ),
      ),
    );
}
