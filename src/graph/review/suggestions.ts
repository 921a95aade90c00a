import {
  type ClaimRecord,
  derivedId,
  type EntityRecord,
  effective,
  foldName,
  type Records,
  SAME_ENTITY,
  standing,
  statementKey,
} from '../../decisions/index.js';

/** Links between entities of one kind that share a name or an alias. They are stored only once a person judges them. */
export function suggestedLinks(records: Records): ClaimRecord[] {
  const { entities, aliases, groups } = effective(records);
  const byId = new Map(entities.map((entity) => [entity.id, entity]));
  const groupOf = new Map(groups.flatMap((group) => group.map((id) => [id, group] as const)));
  const stated = new Set(standing(records.claims).map(statementKey));
  const firstNamed = new Map<string, EntityRecord>();
  const links: ClaimRecord[] = [];
  for (const { entity_id, name } of [...entities.map(({ id, name }) => ({ entity_id: id, name })), ...aliases]) {
    const entity = byId.get(entity_id);
    if (!entity) continue;
    const key = `${entity.kind}\n${foldName(name)}`;
    const first = firstNamed.get(key) ?? entity;
    firstNamed.set(key, first);
    if (first === entity || groupOf.get(first.id)?.includes(entity.id)) continue;
    const link = linkOf(first, entity);
    if (!stated.has(statementKey(link))) links.push(link);
    stated.add(statementKey(link));
  }
  return links;
}

function linkOf(one: EntityRecord, other: EntityRecord): ClaimRecord {
  return {
    schema_version: 1,
    record_type: 'claim',
    id: derivedId('same', ...[one.id, other.id].sort()),
    subject: one.id,
    predicate: SAME_ENTITY,
    object: other.id,
    epistemic_state: 'inferred',
    evidence: [...new Set([...(one.evidence ?? []), ...(other.evidence ?? [])])],
  };
}
