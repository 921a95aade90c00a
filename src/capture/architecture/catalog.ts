import {
  activeEntries,
  applyJudgements,
  derivedId,
  EDGE_PREDICATES,
  type Entry,
  isDelta,
  type Records,
} from '../../decisions/index.js';
import { caseFold } from '../../formats/passages.js';
import { splitWords } from '../../formats/quotes.js';

export interface Thing {
  readonly id: string;
  readonly kind: string;
  readonly name: string;
}

export interface Edge {
  readonly id: string;
  readonly from: string;
  readonly to: string;
  readonly kind: string;
}

/** The architecture as it stands, for looking names up. */
export interface Catalog {
  readonly things: readonly Thing[];
  readonly edges: readonly Edge[];
  /** By name, alias or id. */
  find(name: string): Thing | undefined;
}

export function buildCatalog(
  things: readonly Thing[],
  edges: readonly Edge[] = [],
  aliases: readonly { readonly entity_id: string; readonly name: string }[] = [],
): Catalog {
  const byId = new Map(things.map((thing) => [thing.id, thing]));
  const byName = new Map(aliases.map(({ entity_id, name }) => [nameKey(name), byId.get(entity_id)]));
  for (const thing of things.toReversed()) byName.set(nameKey(thing.name), thing);
  return { things, edges, find: (name) => byName.get(nameKey(name)) ?? byId.get(name) };
}

/** One for "Order Service", "order-service" and "OrderService". */
export function nameKey(name: string): string {
  return splitWords(name).join('');
}

/** Its id depends on its name alone, and is the one that Switchplinth gives. */
export function newThing(name: string, kind?: string): Thing {
  return { id: derivedId('entity', caseFold(name)), kind: kind || 'technology', name };
}

/** What the records say, with the selected options of the active decisions applied. */
export function standingCatalog(records: Records, entries: readonly Entry[]): Catalog {
  const { entities, relationships, claims, aliases } = applyJudgements(records);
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
  return buildCatalog([...things.values()], joined, aliases);
}
