import { derivedId } from '../../decisions/index.js';
import { caseFold } from '../../formats/passages.js';
import { splitWords } from '../../formats/quotes.js';
import { kindOfName } from './names.js';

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

export function catalogOf(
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
  return { id: derivedId('entity', caseFold(name)), kind: kind || kindOfName(name) || 'technology', name };
}
