import { derivedId } from '../../decisions/index.js';
import { type Catalog, type Edge, nameKey, newThing, type Thing } from './catalog.js';
import type { Change } from './changes.js';

/** The origin of what mining infers without a model. A model's name follows it after a colon. */
export const MINED = 'mine';

type Expect = { readonly exists: boolean };
type Operation =
  | { readonly op: 'add_entity'; readonly entity: Thing; readonly expect: Expect }
  | { readonly op: 'add_relationship'; readonly relationship: Edge; readonly expect: Expect }
  | { readonly op: 'remove_entity' | 'remove_relationship'; readonly id: string; readonly expect: Expect };

export type ExtractedDelta = {
  readonly operations: readonly Operation[];
  /** The step that made it and, after a colon, the model if one did. */
  readonly origin: string;
  /** A model's changes that could not be used. */
  readonly extraction_review?: { readonly status: 'required'; readonly changes: unknown; readonly errors: string[] };
};

/** The operations that make these changes to the catalog, and why any change could not be made. */
export function operationsOf(
  changes: readonly Change[],
  catalog: Catalog,
): { operations: Operation[]; faults: string[] } {
  const added = new Map<string, Thing>();
  const linked = new Map<string, Edge>();
  const [removed, unlinked] = [new Set<string>(), new Set<string>()];
  const faults: string[] = [];

  const present = (name: string): Thing | undefined => {
    const thing = catalog.find(name);
    if (!thing) faults.push(`there is no entity ${JSON.stringify(name)}`);
    return thing;
  };
  const needed = (name: string, kind?: string): Thing => {
    const thing = catalog.find(name) ?? added.get(nameKey(name));
    if (thing) return thing;
    const fresh = newThing(name, kind);
    added.set(nameKey(name), fresh);
    return fresh;
  };
  const link = (from: string, kind: string, to: string): void => {
    const id = derivedId('relationship', from, kind, to);
    const isThere = catalog.edges.some((edge) => edge.from === from && edge.kind === kind && edge.to === to);
    if (!isThere && from !== to) linked.set(id, { id, from, to, kind });
  };

  for (const change of changes) {
    if (change.op === 'add') needed(change.name, change.kind);
    else if (change.op === 'link') link(needed(change.name).id, change.predicate ?? 'uses', needed(change.target).id);
    else if (change.op === 'unlink') {
      const [from, to] = [present(change.name), present(change.target)];
      const edges = catalog.edges.filter(
        (edge) => edge.from === from?.id && edge.to === to?.id && edge.kind === (change.predicate ?? edge.kind),
      );
      if (from && to && edges.length === 0) faults.push(`no relationship leads from ${from.name} to ${to.name}`);
      for (const { id } of edges) unlinked.add(id);
    } else {
      const old = present(change.name);
      const next = change.op === 'replace' ? needed(change.target, change.kind ?? old?.kind) : undefined;
      if (!old || old === next) continue;
      removed.add(old.id);
      // What used the old thing uses the new one. What the old thing itself needed says nothing of the new one.
      for (const edge of catalog.edges) if (next && edge.to === old.id) link(edge.from, edge.kind, next.id);
    }
  }

  const stays = ({ from, to }: Edge): boolean => !removed.has(from) && !removed.has(to);
  const [absent, there] = [{ exists: false }, { exists: true }];
  const operations: Operation[] = [
    ...catalog.edges
      .filter((edge) => unlinked.has(edge.id) && stays(edge))
      .map(({ id }) => ({ op: 'remove_relationship', id, expect: there }) as const),
    ...Array.from(removed, (id) => ({ op: 'remove_entity', id, expect: there }) as const),
    ...Array.from(added.values(), (entity) => ({ op: 'add_entity', entity, expect: absent }) as const),
    ...[...linked.values()]
      .filter(stays)
      .map((relationship) => ({ op: 'add_relationship', relationship, expect: absent }) as const),
  ];
  return { operations, faults };
}
