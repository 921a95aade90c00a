import type { Entry } from '../../decisions/index.js';
import { activeEntries, EDGE_PREDICATES, effective, isDelta, type Records } from '../../decisions/index.js';
import { type Catalog, catalogOf, type Edge, type Thing } from './catalog.js';

/** What the records say, with the selected options of the active decisions applied. */
export function standingCatalog(records: Records, entries: readonly Entry[]): Catalog {
  const { entities, relationships, claims, aliases } = effective(records);
  const things = new Map<string, Thing>(entities.map(({ id, kind, name }) => [id, { id, kind, name }]));
  const edges = new Map<string, Edge>(relationships.map((edge) => [edge.id, edge]));
  for (const { id, subject, predicate, object } of claims) {
    if (EDGE_PREDICATES.has(predicate)) edges.set(id, { id, from: subject, to: object, kind: predicate });
  }
  const operations = activeEntries({ entries: [...entries] })
    .map(({ options = [], selected }) => options.find(({ label }) => label === selected)?.delta)
    .flatMap((delta) => (delta && isDelta(delta) ? delta.operations : []));
  for (const { entity, relationship } of operations) {
    if (entity) things.set(entity.id, entity);
    if (relationship) edges.set(relationship.id, relationship);
  }
  for (const { op, id = '' } of operations) {
    if (op === 'remove_entity') things.delete(id);
    if (op === 'remove_relationship') edges.delete(id);
  }
  const joined = [...edges.values()].filter(({ from, to }) => things.has(from) && things.has(to));
  return catalogOf([...things.values()], joined, aliases);
}
