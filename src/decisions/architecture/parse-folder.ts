import type { Diagnostic } from '../../base/diagnostics.js';
import { TiebreakError } from '../../base/errors.js';
import { sha256OfParts } from '../../base/hash.js';
import { canonicalJson } from '../canonical.js';
import type { Folder } from './folder.js';
import { parseRecord } from './parse-record.js';
import { type ArchitectureRecord, type RecordType, recordPath } from './record.js';

/** Reads the files of one type. A file that is at fault is named and costs no other. */
export function parseFolder(
  type: RecordType,
  paths: readonly string[],
  read: (path: string) => Buffer | undefined,
): Folder {
  const faults: Diagnostic[] = [];
  const found = new Map<string, { record: ArchitectureRecord; path: string; text: string }>();
  const disputed = new Set<string>();
  for (const path of paths) {
    try {
      if (!/\.json$/i.test(path)) {
        throw new TiebreakError('this is not read: a record is a .json file directly in its folder', {
          path,
          remedy: 'Save it as one, or move it away.',
        });
      }
      const bytes = read(path);
      if (!bytes) continue;
      const record = parseRecord(type, bytes, path);
      const text = canonicalJson(record);
      const twin = found.get(record.id);
      if (!twin) found.set(record.id, { record, path, text });
      else if (twin.text !== text) {
        disputed.add(record.id);
        throw new TiebreakError(`the id ${record.id} is also that of ${twin.path}, so neither is read`, {
          path,
          remedy: 'Remove one, or give it another id.',
        });
      }
    } catch (error) {
      if (!(error instanceof TiebreakError)) throw error;
      faults.push(error.diagnostic);
    }
  }
  const sound = [...found.values()]
    .filter(({ record }) => !disputed.has(record.id))
    .sort((a, b) => (a.record.id < b.record.id ? -1 : 1));
  const renamed = sound.map(({ record, path }) => [recordPath(record), path]).filter(([usual, path]) => usual !== path);
  return {
    records: sound.map(({ record }) => record),
    faults,
    digest: sha256OfParts(sound.map(({ text }) => text)),
    renamed: Object.fromEntries(renamed),
  };
}
