import type { Diagnostic } from '../../base/diagnostics.js';
import type { AliasRecord } from '../../formats/generated/architecture-alias.js';
import type { ClaimRecord } from '../../formats/generated/architecture-claim.js';
import type { EntityRecord } from '../../formats/generated/architecture-entity.js';
import type { EvidenceRecord } from '../../formats/generated/architecture-evidence.js';
import type { RelationshipRecord } from '../../formats/generated/architecture-relationship.js';
import type { ScenarioRecord } from '../../formats/generated/architecture-scenario.js';

export type { AliasRecord, ClaimRecord, EntityRecord, EvidenceRecord, RelationshipRecord, ScenarioRecord };

export const ARCHITECTURE_DIR = '.ll/architecture';

export const FOLDERS = {
  entity: 'entities',
  relationship: 'relationships',
  alias: 'aliases',
  claim: 'claims',
  evidence: 'evidence',
  scenario: 'scenarios',
} as const;

export type RecordType = keyof typeof FOLDERS;
export const RECORD_TYPES = Object.keys(FOLDERS) as RecordType[];

/** What a person can judge. */
export type Statement = ClaimRecord | AliasRecord;
export type ArchitectureRecord = EntityRecord | RelationshipRecord | Statement | EvidenceRecord | ScenarioRecord;

/** Each list is sorted by id. */
export interface Records {
  readonly entities: readonly EntityRecord[];
  readonly relationships: readonly RelationshipRecord[];
  readonly aliases: readonly AliasRecord[];
  readonly claims: readonly ClaimRecord[];
  readonly evidence: readonly EvidenceRecord[];
  readonly scenarios: readonly ScenarioRecord[];
}

export interface Architecture extends Records {
  /** The files that could not be read. */
  readonly faults: readonly Diagnostic[];
  /** A hash of what all records but the scenarios say. File names, key order and encoding play no part. */
  readonly digest: string;
  /** The files that are not named after their record, by the path that they would otherwise have. */
  readonly renamed: Readonly<Record<string, string>>;
}

export const SAME_ENTITY = 'same_entity_as';

/** The predicates of the claims that are edges of the graph. */
export const EDGE_PREDICATES: ReadonlySet<string> = new Set([
  'uses',
  'publishes_to',
  'calls',
  'depends_on',
  'stores_in',
  'communicates_with',
  'implements',
]);

/** Where a record is kept, counted from the root. */
export function recordPath(
  { record_type, id }: Pick<ArchitectureRecord, 'record_type' | 'id'>,
  renamed: Architecture['renamed'] = {},
): string {
  const path = `${ARCHITECTURE_DIR}/${FOLDERS[record_type]}/${id}.json`;
  return renamed[path] ?? path;
}

export function allRecords(records: Records): ArchitectureRecord[] {
  return RECORD_TYPES.flatMap((type): readonly ArchitectureRecord[] => records[FOLDERS[type]]);
}

/** Whether a person made or judged it. No extraction may change such a record. */
export function isPersons(record: ArchitectureRecord): boolean {
  if (record.record_type === 'evidence') return false;
  return record.record_type === 'scenario' || 'reviewer' in record || record.epistemic_state !== 'inferred';
}
