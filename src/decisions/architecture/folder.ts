import { sha256 } from '../../base/hash.js';
import { type Architecture, type ArchitectureRecord, FOLDERS, RECORD_TYPES, type RecordType } from './record.js';

/** The records of one type. */
export interface Folder extends Pick<Architecture, 'faults' | 'digest' | 'renamed'> {
  readonly records: readonly ArchitectureRecord[];
}

export const emptyFolder = (): Folder => ({ records: [], faults: [], digest: sha256(''), renamed: {} });

/** Leaves out hidden files, notes, editors' backups and the temporary files of a write. */
export function mayBeRecord(name: string): boolean {
  return !/^[.#]|~$|\.(md|txt|bak|orig|json\.\d+)$/i.test(name);
}

export function joinFolders(folderOf: (type: RecordType) => Folder): Architecture {
  const folders = RECORD_TYPES.map((type) => ({ type, ...folderOf(type) }));
  const digests = folders.filter(({ type }) => type !== 'scenario').map(({ digest }) => digest);
  // Each folder's schema has fixed the type of its records.
  return {
    ...Object.fromEntries(folders.map(({ type, records }) => [FOLDERS[type], records])),
    faults: folders.flatMap(({ faults }) => faults),
    digest: sha256(digests.join()),
    renamed: Object.assign({}, ...folders.map(({ renamed }) => renamed)),
  } as unknown as Architecture;
}
