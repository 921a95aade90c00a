import type { Effective } from '../../decisions/index.js';
import { EDGE_PREDICATES } from '../../decisions/index.js';
import type { Base, Capability } from './model.js';
import type { Conflict, GraphEntity, GraphRelationship } from './types.js';

const STANCES = new Map<string, Capability['stance']>([
  ['requires_capability', 'requires'],
  ['provides_capability', 'provides'],
  ['lacks_capability', 'lacks'],
]);

/** The records that hold, as a graph. The first id of a group of merged entities stands for the group. */
export function baseOf(facts: Effective): Base {
  const groups = new Map(facts.groups.map(([first = '', ...others]) => [first, others]));
  const entity = new Map([...groups].flatMap(([first, others]) => others.map((id) => [id, first])));
  const standIn = (id: string): string => entity.get(id) ?? id;
  const { relationships, relationship } = edgesOf(facts, standIn);
  return {
    entities: facts.entities
      .filter(({ id }) => !entity.has(id))
      .map(
        ({ id, name, kind, description, epistemic_state: state }): GraphEntity => ({
          id,
          name,
          kind,
          description,
          state,
          merged: groups.get(id),
        }),
      ),
    relationships,
    standsFor: { entity, relationship },
    capabilities: facts.claims.flatMap(({ subject, predicate, object }) => {
      const stance = STANCES.get(predicate);
      return stance ? { entity: standIn(subject), stance, name: object } : [];
    }),
    conflicts: facts.blocked.map(
      ({ members, rejected }): Conflict => ({
        kind: 'identity',
        element: rejected.id,
        message: `${members.join(', ')} stay apart: they are linked as one, but ${rejected.subject} is said not to be ${rejected.object}`,
      }),
    ),
  };
}

/** Several records may state one edge. It is drawn once, and a delta may name it by any of their ids. */
function edgesOf(
  facts: Effective,
  standIn: (id: string) => string,
): { relationships: GraphRelationship[]; relationship: Map<string, string> } {
  const edges = new Map<string, GraphRelationship>();
  const relationship = new Map<string, string>();
  const add = (id: string, source: string, kind: string, target: string, state: string | undefined): void => {
    const from = standIn(source);
    const to = standIn(target);
    if (from === to && source !== target) return;
    const key = `${from}\n${kind}\n${to}`;
    const twin = edges.get(key);
    if (twin) relationship.set(id, twin.id);
    else edges.set(key, { id, from, to, kind, state });
  };
  for (const { id, from, kind, to, epistemic_state } of facts.relationships) add(id, from, kind, to, epistemic_state);
  for (const { id, subject, predicate, object, epistemic_state, reviews } of facts.claims) {
    if (!EDGE_PREDICATES.has(predicate)) continue;
    add(id, subject, predicate, object, epistemic_state);
    // A judgement takes the place of the claim that it judges, which a delta may still name.
    if (reviews) relationship.set(reviews, relationship.get(id) ?? id);
  }
  return { relationships: [...edges.values()], relationship };
}
