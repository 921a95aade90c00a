import {
  applyJudgements,
  type ClaimRecord,
  createRejectionTest,
  derivedId,
  type EntityRecord,
  type EvidenceRecord,
  foldName,
  knownEntities,
  latestPerStatement,
  type Records,
  readArchitecture,
  readLog,
  SAME_ENTITY,
  type Statement,
  statementKey,
} from '../decisions/index.js';
import type { Project } from '../project/project.js';

/** A claim, alias or same-entity link as a person reads it. For an alias, `object` is the other name. */
export interface ListedClaim {
  readonly id: string;
  readonly type: 'claim' | 'alias' | 'same_entity';
  /** Such as "Order Service publishes to Kafka". */
  readonly text: string;
  readonly subject: string;
  readonly predicate: string;
  readonly object: string;
  readonly state: Statement['epistemic_state'];
  readonly confidence?: number;
  readonly evidence: readonly Pick<EvidenceRecord, 'id' | 'path' | 'heading' | 'quote' | 'state'>[];
  readonly reviewed_by?: string;
  readonly reviewed_at?: string;
  readonly reason?: string;
}

/** The claims, aliases and same-entity links that nobody has judged, the surest first. */
export async function listClaimsToReview(project: Project): Promise<ListedClaim[]> {
  return (await listClaims(project)).filter(({ state }) => state === 'inferred');
}

/** The last word on every statement, rejections included. */
export async function listClaims(project: Project): Promise<ListedClaim[]> {
  const records = await readArchitecture(project);
  const statements = [
    ...latestPerStatement(records.claims),
    ...latestPerStatement(records.aliases),
    ...suggestedLinks(records),
  ];
  if (statements.length === 0) return [];
  const describe = describer(records, knownEntities(records, (await readLog(project)).entries));
  const isMoot = createRejectionTest(records);
  return statements
    .filter((record) => !isMoot(record))
    .map(describe)
    .sort((a, b) => (b.confidence ?? 0) - (a.confidence ?? 0) || (a.text < b.text ? -1 : 1));
}

/** `names` gives each entity's name by its id. */
export function describer(
  records: Records,
  names: ReadonlyMap<string, { name: string }>,
): (record: Statement) => ListedClaim {
  const evidence = new Map(records.evidence.map((row) => [row.id, row]));
  const nameOf = (id: string): string => names.get(id)?.name ?? id;
  return (record) => {
    const { id, epistemic_state: state, confidence, reviewed_by, reviewed_at, reason } = record;
    const cited = (record.evidence ?? [])
      .flatMap((key) => evidence.get(key) ?? [])
      .map(({ id, path, heading, quote, state }) => ({ id, path, heading, quote, state }));
    return { id, ...wording(record, nameOf), state, confidence, evidence: cited, reviewed_by, reviewed_at, reason };
  };
}

function wording(
  record: Statement,
  nameOf: (id: string) => string,
): Pick<ListedClaim, 'type' | 'text' | 'subject' | 'predicate' | 'object'> {
  if (record.record_type === 'alias') {
    const { entity_id: subject, name: object } = record;
    return { type: 'alias', text: `${nameOf(subject)} is also called ${object}`, subject, predicate: 'alias', object };
  }
  const { subject, predicate, object } = record;
  if (predicate === SAME_ENTITY) {
    const text = `${nameOf(subject)} (${subject}) is the same as ${nameOf(object)} (${object})`;
    return { type: 'same_entity', text, subject, predicate, object };
  }
  const text = `${nameOf(subject)} ${predicate.replaceAll('_', ' ')} ${nameOf(object)}`;
  return { type: 'claim', text, subject, predicate, object };
}

/** Links between entities of one kind that share a name or an alias. They are stored only once a person judges them. */
export function suggestedLinks(records: Records): ClaimRecord[] {
  const { entities, aliases, groups } = applyJudgements(records);
  const byId = new Map(entities.map((entity) => [entity.id, entity]));
  const groupOf = new Map(groups.flatMap((group) => group.map((id) => [id, group] as const)));
  const stated = new Set(latestPerStatement(records.claims).map(statementKey));
  const firstNamed = new Map<string, EntityRecord>();
  const links: ClaimRecord[] = [];
  for (const { entity_id, name } of [...entities.map(({ id, name }) => ({ entity_id: id, name })), ...aliases]) {
    const entity = byId.get(entity_id);
    if (!entity) continue;
    const key = `${entity.kind}\n${foldName(name)}`;
    const first = firstNamed.get(key) ?? entity;
    firstNamed.set(key, first);
    if (first === entity || groupOf.get(first.id)?.includes(entity.id)) continue;
    const link = toLink(first, entity);
    if (!stated.has(statementKey(link))) links.push(link);
    stated.add(statementKey(link));
  }
  return links;
}

function toLink(one: EntityRecord, other: EntityRecord): ClaimRecord {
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
