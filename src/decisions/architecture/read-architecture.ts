import { TiebreakError } from '../../base/errors.js';
import { LIMITS } from '../../base/limits.js';
import { listNames, readBytes } from '../../platform/files.js';
import { stampFiles } from '../../platform/stamp.js';
import { pathToRead } from '../../project/links.js';
import type { Project } from '../../project/project.js';
import {
  ARCHITECTURE_DIR,
  type Architecture,
  emptyFolder,
  FOLDERS,
  type Folder,
  joinFolders,
  mayBeRecord,
  RECORD_TYPES,
  type RecordType,
} from './record.js';

/** Every record on disk. A file that cannot be read is warned of, and listed in `faults`. */
export async function readArchitecture(project: Project): Promise<Architecture> {
  const architecture = await readQuietly(project);
  for (const fault of architecture.faults) project.warn(fault);
  return architecture;
}

/** For work that must see every record: it refuses while a file cannot be read. */
export async function readSoundArchitecture(project: Project): Promise<Architecture> {
  const architecture = await readQuietly(project);
  const [fault] = architecture.faults;
  if (fault) throw new TiebreakError(fault.message, fault);
  return architecture;
}

/** For a caller that reports `faults` itself. */
export async function readQuietly(project: Project): Promise<Architecture> {
  const folders = new Map<RecordType, Folder>();
  for (const type of RECORD_TYPES) folders.set(type, await readFolder(project, type));
  return joinFolders((type) => folders.get(type) ?? emptyFolder());
}

async function readFolder(project: Project, type: RecordType): Promise<Folder> {
  const { root, cache } = project;
  const folder = `${ARCHITECTURE_DIR}/${FOLDERS[type]}`;
  const names = listNames(`${root}/${folder}`, folder).filter(mayBeRecord).sort();
  if (names.length === 0) return emptyFolder();
  const key = stampFiles(`${root}/${folder}`, names, Date.now());
  const cached = key && cache.read<Folder>(`architecture-${type}`, key);
  if (cached) return cached;
  // The validators are loaded only when a file has changed.
  const { parseFolder } = await import('./parse-records.js');
  const parsed = parseFolder(
    type,
    names.map((name) => `${folder}/${name}`),
    (path) => readBytes(pathToRead(project, path), { name: path, maxBytes: LIMITS.architectureRecordBytes }),
  );
  if (key) cache.write(`architecture-${type}`, key, parsed);
  return parsed;
}
