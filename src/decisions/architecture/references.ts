import { type ArchitectureRecord, EDGE_PREDICATES, SAME_ENTITY } from './record.js';

interface Ids {
  has(id: string): boolean;
}

/** The ids of the entities that a record names. A claim of another predicate may be about anything. */
export function entitiesNamed(record: ArchitectureRecord): string[] {
  if (record.record_type === 'relationship') return [record.from, record.to];
  if (record.record_type === 'alias') return [record.entity_id];
  if (record.record_type !== 'claim') return [];
  const { subject, predicate, object } = record;
  return predicate === SAME_ENTITY || EDGE_PREDICATES.has(predicate) ? [subject, object] : [];
}

/** What a record refers to that does not exist, in words. */
export function danglingReferences(record: ArchitectureRecord, entities: Ids, evidence: Ids): string[] {
  const cited = 'evidence' in record ? (record.evidence ?? []) : [];
  return [
    ...cited.filter((id) => !evidence.has(id)).map((id) => `it cites ${id}, which is missing or unsound`),
    ...entitiesNamed(record)
      .filter((id) => !entities.has(id))
      .map((id) => `it names the entity ${id}, which no record or option defines`),
  ];
}
