import { TiebreakError } from '../../base/errors.js';
import { LIMITS } from '../../base/limits.js';
import { fileError } from '../../platform/files.js';
import { fs } from '../../platform/fs.js';
import { withLock } from '../../platform/lock.js';
import { pathToChange } from '../../project/links.js';
import { lockPath, type Project } from '../../project/project.js';
import { writeProjectFile } from '../../project/write-file.js';
import { canonicalJson } from '../compare.js';
import { checkedRecord } from './parse-records.js';
import { readSoundArchitecture } from './read-architecture.js';
import { type Architecture, type ArchitectureRecord, allRecords, isMadeByPerson, recordPath } from './record.js';

interface WriteOptions {
  /** Whether a stored record gives way to a new one of its id, or may be removed. By default, all but a person's. */
  readonly mayReplace?: (stored: ArchitectureRecord) => boolean;
  readonly remove?: readonly ArchitectureRecord[];
  readonly dryRun?: boolean;
}

/** `kept` holds the stored records that were not allowed to change. */
type WriteReport = Record<'added' | 'updated' | 'unchanged' | 'kept' | 'removed', ArchitectureRecord[]>;

/**
 * Stores records, one file each, after checking them all. A function is given what is on disk, and no other writer
 * comes between its look and the write.
 */
export async function writeRecords(
  project: Project,
  records: readonly ArchitectureRecord[] | ((stored: Architecture) => readonly ArchitectureRecord[]),
  options: WriteOptions = {},
): Promise<WriteReport> {
  const run = async (): Promise<WriteReport> => {
    const stored = await readSoundArchitecture(project);
    const report = plan(stored, typeof records === 'function' ? records(stored) : records, options);
    if (!options.dryRun) apply(project, stored, report);
    return report;
  };
  return options.dryRun ? run() : withLock(lockPath(project, 'architecture'), run);
}

function plan(stored: Architecture, records: readonly ArchitectureRecord[], options: WriteOptions): WriteReport {
  const { mayReplace = (record) => !isMadeByPerson(record), remove = [] } = options;
  const report: WriteReport = { added: [], updated: [], unchanged: [], kept: [], removed: [] };
  const known = new Map(allRecords(stored).map((record) => [recordPath(record), record]));
  // In lower case, since many file systems ignore case.
  const taken = new Set([...known.keys()].map((path) => (stored.renamed[path] ?? path).toLowerCase()));
  const wanted = new Map(records.map((record) => [recordPath(record), record]));
  for (const [path, given] of wanted) {
    const record = storable(given, path);
    const before = known.get(path);
    if (!before) {
      if (taken.has(path.toLowerCase())) {
        throw new TiebreakError("another record's file has this name, or differs from it only in case", {
          path,
          remedy: 'Choose another id.',
        });
      }
      taken.add(path.toLowerCase());
      report.added.push(record);
    } else if (canonicalJson(before) === canonicalJson(record)) report.unchanged.push(before);
    else if (mayReplace(before)) report.updated.push(record);
    else report.kept.push(before);
  }
  for (const path of new Set(remove.map((record) => recordPath(record)))) {
    const before = known.get(path);
    if (before && !wanted.has(path)) (mayReplace(before) ? report.removed : report.kept).push(before);
  }
  return report;
}

function storable(record: ArchitectureRecord, path: string): ArchitectureRecord {
  const text = formatRecord(record);
  if (Buffer.byteLength(text) > LIMITS.architectureRecordBytes) {
    throw new TiebreakError(`the record is over the limit of ${LIMITS.architectureRecordBytes} bytes`, {
      path,
      remedy: 'Shorten it.',
    });
  }
  return checkedRecord(record.record_type, JSON.parse(text), path);
}

const WRITE_ORDER = ['evidence', 'entity', 'relationship', 'alias', 'claim', 'scenario'];

function apply(project: Project, { renamed }: Architecture, { added, updated, removed }: WriteReport): void {
  // What is cited comes first and goes last, so that a crash leaves no reference dangling.
  const inOrder = (records: ArchitectureRecord[]): ArchitectureRecord[] =>
    [...records].sort((a, b) => WRITE_ORDER.indexOf(a.record_type) - WRITE_ORDER.indexOf(b.record_type));
  for (const record of inOrder([...added, ...updated])) {
    const path = recordPath(record, renamed);
    writeProjectFile(project, path, formatRecord(record));
  }
  for (const path of inOrder(removed)
    .reverse()
    .map((record) => recordPath(record, renamed))) {
    try {
      fs.rmSync(pathToChange(project, path), { force: true });
    } catch (error) {
      throw fileError(error, 'write', path);
    }
  }
}

const formatRecord = (record: ArchitectureRecord): string => `${JSON.stringify(record, null, 2)}\n`;
