import { TiebreakError } from '../../base/errors.js';
import { aliasRecordFormat } from '../../formats/generated/architecture-alias.js';
import { claimRecordFormat } from '../../formats/generated/architecture-claim.js';
import { entityRecordFormat } from '../../formats/generated/architecture-entity.js';
import { evidenceRecordFormat } from '../../formats/generated/architecture-evidence.js';
import { relationshipRecordFormat } from '../../formats/generated/architecture-relationship.js';
import { scenarioRecordFormat } from '../../formats/generated/architecture-scenario.js';
import { parseJson } from '../../formats/json.js';
import { checked, type Format } from '../../formats/schema.js';
import { decodeText } from '../../formats/utf8.js';
import type { ArchitectureRecord, RecordType } from './record.js';

const FORMATS: Readonly<Record<RecordType, Format<ArchitectureRecord>>> = {
  entity: entityRecordFormat,
  relationship: relationshipRecordFormat,
  alias: aliasRecordFormat,
  claim: claimRecordFormat,
  evidence: evidenceRecordFormat,
  scenario: scenarioRecordFormat,
};

export function parseRecord(type: RecordType, bytes: Buffer, path: string): ArchitectureRecord {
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
