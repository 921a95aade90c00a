import type { Diagnostic } from '../../base/diagnostics.js';
import { TiebreakError } from '../../base/errors.js';
import { sha256OfParts } from '../../base/hash.js';
import { aliasRecordFormat } from '../../formats/generated/architecture-alias.js';
import { claimRecordFormat } from '../../formats/generated/architecture-claim.js';
import { entityRecordFormat } from '../../formats/generated/architecture-entity.js';
import { evidenceRecordFormat } from '../../formats/generated/architecture-evidence.js';
import { relationshipRecordFormat } from '../../formats/generated/architecture-relationship.js';
import { scenarioRecordFormat } from '../../formats/generated/architecture-scenario.js';
import { parseJson } from '../../formats/json.js';
import { checked, type Format } from '../../formats/schema.js';
import { decodeText } from '../../formats/utf8.js';
import { canonicalJson } from '../compare.js';
import { type ArchitectureRecord, type Folder, type RecordType, recordPath } from './record.js';

const FORMATS: Readonly<Record<RecordType, Format<ArchitectureRecord>>> = {
  entity: entityRecordFormat,
  relationship: relationshipRecordFormat,
  alias: aliasRecordFormat,
  claim: claimRecordFormat,
  evidence: evidenceRecordFormat,
  scenario: scenarioRecordFormat,
};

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

function parseRecord(type: RecordType, bytes: Buffer, path: string): ArchitectureRecord {
  return checkedRecord(type, parseJson(decodeText(bytes, path), path), path);
}

/** The value as a record of the type, or an error that names the file and each fault. */
export function checkedRecord(type: RecordType, value: unknown, path: string): ArchitectureRecord {
  const record = checked(FORMATS[type], value, path);
  if ('epistemic_state' in record && record.epistemic_state === 'inferred' && !record.evidence?.length) {
    throw new TiebreakError(`this ${type} is inferred but cites no evidence`, {
      path,
      remedy: 'List the evidence, or set epistemic_state to asserted.',
    });
  }
  return record;
}
