import {
  type AliasRecord,
  type ArchitectureRecord,
  type ClaimRecord,
  EDGE_PREDICATES,
  type EntityRecord,
  type Records,
  type RelationshipRecord,
  SAME_ENTITY,
  type Statement,
  statementKey,
} from './record.js';

export interface Effective extends Identity, Pick<Records, 'entities' | 'relationships'> {
  readonly claims: readonly ClaimRecord[];
  readonly aliases: readonly AliasRecord[];
}

interface Identity {
  /** Sorted ids of entities that a person says are one. */
  readonly groups: readonly (readonly string[])[];
  /** Groups that stay unmerged, because a person also says that two of their members differ. */
  readonly blocked: readonly { readonly members: readonly string[]; readonly rejected: ClaimRecord }[];
}

interface Ids {
  has(id: string): boolean;
}

/** What holds once people's judgements are applied: one record for each statement, and nothing rejected. */
export function applyJudgements(records: Records): Effective {
  const isMoot = createRejectionTest(records);
  const holds = (record: Statement | RelationshipRecord): boolean => isUpheld(record) && !isMoot(record);
  const claims = latestPerStatement(records.claims);
  return {
    entities: records.entities.filter(isUpheld),
    relationships: records.relationships.filter(holds),
    claims: claims.filter(holds),
    aliases: latestPerStatement(records.aliases).filter(holds),
    ...joinEntities(claims, records.entities),
  };
}

const isUpheld = ({ epistemic_state }: { epistemic_state?: string }): boolean => epistemic_state !== 'rejected';

/** What was inferred about a rejected entity falls with it. */
export function createRejectionTest({ entities }: Records): (record: Statement | RelationshipRecord) => boolean {
  const rejected = new Set(entities.filter((entity) => !isUpheld(entity)).map(({ id }) => id));
  return (record) =>
    rejected.size > 0 && record.epistemic_state === 'inferred' && entitiesNamed(record).some((id) => rejected.has(id));
}

/** The record that has the last word on each statement, rejections included. */
export function latestPerStatement<T extends Statement>(records: readonly T[]): T[] {
  const live = notUndone(records);
  const superseded = new Set(live.flatMap(({ supersedes = [] }) => supersedes));
  const last = new Map<string, T>();
  for (const record of live) {
    if (superseded.has(record.id)) continue;
    const key = statementKey(record);
    const rival = last.get(key);
    if (!rival || outranks(record, rival)) last.set(key, record);
  }
  // A correction also rules out the old wording, under whatever id it is inferred again.
  const reworded = [
    ...live.filter(({ id }) => superseded.has(id)).map(statementKey),
    ...live.flatMap(({ corrects }) => (corrects ? JSON.stringify(corrects) : [])),
  ];
  for (const key of reworded) if (last.get(key)?.epistemic_state === 'inferred') last.delete(key);
  return [...last.values()];
}

/** Without the undo records and the judgements that they take back. */
export function notUndone<T extends Statement>(records: readonly T[]): T[] {
  const undone = new Set(records.map(({ undoes }) => undoes));
  return records.filter(({ id, undoes }) => undoes === undefined && !undone.has(id));
}

/** Two branches may each have judged one statement: the later judgement wins, and at a tie the rejection. */
function outranks(record: Statement, rival: Statement): boolean {
  if (weight(record) !== weight(rival)) return weight(record) > weight(rival);
  const [at, rivalAt] = [record.reviewed_at ?? '', rival.reviewed_at ?? ''];
  return at === rivalAt ? !isUpheld(record) && isUpheld(rival) : at > rivalAt;
}

function weight({ reviewer, epistemic_state }: Statement): number {
  if (reviewer === 'human') return 2;
  return epistemic_state === 'inferred' ? 0 : 1;
}

/** Joins the entities that people's links connect. `claims` are the standing ones, rejections included. */
function joinEntities(claims: readonly ClaimRecord[], entities: readonly EntityRecord[]): Identity {
  const links = claims.filter(({ predicate, reviewer }) => predicate === SAME_ENTITY && reviewer === 'human');
  if (links.length === 0) return { groups: [], blocked: [] };
  const kinds = new Map(entities.map(({ id, kind }) => [id, kind]));
  const groupById = new Map<string, string[]>();
  for (const { subject, object, epistemic_state } of links) {
    if (epistemic_state !== 'confirmed' && epistemic_state !== 'asserted') continue;
    if (subject === object || !kinds.has(subject) || kinds.get(subject) !== kinds.get(object)) continue;
    const [one, other] = [groupById.get(subject) ?? [subject], groupById.get(object) ?? [object]];
    if (one === other) continue;
    const joined = [...one, ...other].sort();
    for (const id of joined) groupById.set(id, joined);
  }
  const blocked = links.flatMap((rejected) => {
    const members = groupById.get(rejected.subject);
    return rejected.epistemic_state === 'rejected' && members?.includes(rejected.object) ? [{ members, rejected }] : [];
  });
  const groups = [...new Set(groupById.values())].filter((group) => blocked.every(({ members }) => members !== group));
  return { groups: groups.sort((a, b) => (a.join() < b.join() ? -1 : 1)), blocked };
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
