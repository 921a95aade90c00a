import type { Diagnostic } from '../../base/diagnostics.js';
import { sha256 } from '../../base/hash.js';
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

/** The records of one type. */
export interface Folder extends Pick<Architecture, 'faults' | 'digest' | 'renamed'> {
  readonly records: readonly ArchitectureRecord[];
}

export const emptyFolder = (): Folder => ({ records: [], faults: [], digest: sha256(''), renamed: {} });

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
export function isMadeByPerson(record: ArchitectureRecord): boolean {
  if (record.record_type === 'evidence') return false;
  return record.record_type === 'scenario' || 'reviewer' in record || record.epistemic_state !== 'inferred';
}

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

/** A name without its case and spacing. Going through upper case makes ß and ss equal. */
export function foldName(name: string): string {
  return name.normalize('NFC').toUpperCase().toLowerCase().trim().replace(/\s+/g, ' ');
}

/** An id that depends only on the parts, so that two branches write the same file. */
export function derivedId(prefix: string, ...parts: readonly string[]): string {
  return `${prefix}-${sha256(parts.join('\n')).slice(0, 16)}`;
}

/** Equal for two records that say the same thing. A same-entity link has no direction. */
export function statementKey(record: Statement): string {
  return JSON.stringify(statementParts(record));
}

export function statementParts(record: Statement): string[] {
  if (record.record_type === 'alias') return [record.entity_id, foldName(record.name)];
  const { subject, predicate, object } = record;
  const swap = predicate === SAME_ENTITY && object < subject;
  return swap ? [object, predicate, subject] : [subject, predicate, object];
}

/** An id that people can type. Where that would drop part of the name, as of C++, a hash keeps it apart. */
export function idFor(name: string): string {
  const folded = foldName(name);
  const slug = folded
    .replace(/[^a-z\d]+/g, '-')
    .slice(0, 80)
    .replace(/^-|-$/g, '');
  return slug !== '' && /^[\w .-]{1,80}$/.test(folded) ? slug : derivedId(slug || 'id', folded);
}
