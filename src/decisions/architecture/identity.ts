import { type ClaimRecord, type EntityRecord, SAME_ENTITY } from './record.js';

export interface Identity {
  /** Sorted ids of entities that a person says are one. */
  readonly groups: readonly (readonly string[])[];
  /** Groups that stay unmerged, because a person also says that two of their members differ. */
  readonly blocked: readonly { readonly members: readonly string[]; readonly rejected: ClaimRecord }[];
}

/** Joins the entities that people's links connect. `claims` are the standing ones, rejections included. */
export function identityOf(claims: readonly ClaimRecord[], entities: readonly EntityRecord[]): Identity {
  const links = claims.filter(({ predicate, reviewer }) => predicate === SAME_ENTITY && reviewer === 'human');
  if (links.length === 0) return { groups: [], blocked: [] };
  const kinds = new Map(entities.map(({ id, kind }) => [id, kind]));
  const groupOf = new Map<string, string[]>();
  for (const { subject, object, epistemic_state } of links) {
    if (epistemic_state !== 'confirmed' && epistemic_state !== 'asserted') continue;
    if (subject === object || !kinds.has(subject) || kinds.get(subject) !== kinds.get(object)) continue;
    const [one, other] = [groupOf.get(subject) ?? [subject], groupOf.get(object) ?? [object]];
    if (one === other) continue;
    const joined = [...one, ...other].sort();
    for (const id of joined) groupOf.set(id, joined);
  }
  const blocked = links.flatMap((rejected) => {
    const members = groupOf.get(rejected.subject);
    return rejected.epistemic_state === 'rejected' && members?.includes(rejected.object) ? [{ members, rejected }] : [];
  });
  const groups = [...new Set(groupOf.values())].filter((group) => blocked.every(({ members }) => members !== group));
  return { groups: groups.sort((a, b) => (a.join() < b.join() ? -1 : 1)), blocked };
}
