import type { Applied } from './apply.js';
import type { Difference } from './difference.js';
import { addTo, byId } from './model.js';
import type { GraphRelationship, Impact } from './types.js';

const MOST_HOPS = 4;
// A relationship's source depends on its target. With these kinds the target is fed by the source, so both do.
const FEEDING = new Set(['delivers_to', 'feeds']);
// Kinds are free text, and two options often word one need differently. Unlike kinds stay apart: a call replaces no store.
const SAME_NEED = new Map(
  [
    ['publishes_to', 'sends_to', 'produces_to', 'emits_to'],
    ['subscribes_to', 'consumes_from', 'receives_from'],
    ['stores_in', 'writes_to', 'persists_to'],
    ['calls', 'communicates_with'],
    ['uses', 'depends_on'],
    [...FEEDING],
  ].flatMap((kinds) => kinds.map((kind) => [kind, kinds[0]] as const)),
);

type Reached = Omit<Impact, 'name' | 'state'>;

/** Every remaining entity that depends on something removed or changed, once, by its shortest path. */
export function impactOf(before: Applied, after: Pick<Applied, 'entities'>, difference: Difference): Impact[] {
  const lost = [...difference.removed, ...difference.changed.map((element) => element.before)];
  if (lost.length === 0) return [];
  const lostRelationships = lost.filter((element) => element.type === 'relationship');
  const dependants = new Map<string, string[]>();
  for (const relationship of before.relationships.values()) {
    for (const [dependant, on] of dependenciesIn(relationship)) addTo(dependants, on, dependant);
  }
  const outwards = ({ id, cause, depth, path }: Reached): Reached[] =>
    (dependants.get(id) ?? []).map((next) => ({ id: next, cause, depth: depth + 1, path: [next, ...path] }));

  const causes = lost
    .filter(({ type }) => type === 'entity')
    .map(({ id }) => ({ id, cause: id, depth: 0, path: [id] }));
  const seen = new Set(causes.map(({ id }) => id));
  const states = statesOf(lostRelationships, difference);
  const impact: Impact[] = [];
  let ring: Reached[] = [
    ...causes.flatMap(outwards),
    ...lostRelationships.flatMap((relationship) =>
      dependenciesIn(relationship).map(([id, on]) => ({ id, cause: relationship.id, depth: 1, path: [id, on] })),
    ),
  ];
  for (let hops = 1; hops <= MOST_HOPS; hops++) {
    const fresh = ring.filter(({ id }) => !seen.has(id) && seen.add(id)).sort(byId);
    for (const { id, ...how } of fresh) {
      const name = after.entities.get(id)?.name;
      if (name !== undefined) impact.push({ id, name, ...how, state: states.get(id) ?? 'affected' });
    }
    ring = fresh.flatMap(outwards);
  }
  return impact;
}

function dependenciesIn({ from, to, kind }: GraphRelationship): [dependant: string, on: string][] {
  const forwards: [string, string] = [from, to];
  return FEEDING.has(kind) ? [forwards, [to, from]] : [forwards];
}

/** One relationship left without a successor is enough to leave an entity dangling. */
function statesOf(lost: readonly GraphRelationship[], { added, changed }: Difference): Map<string, Impact['state']> {
  const needsOf = (relationship: GraphRelationship): [entity: string, need: string][] =>
    dependenciesIn(relationship).map(([id], end) => [
      id,
      `${id}\n${end}\n${SAME_NEED.get(relationship.kind) ?? relationship.kind}`,
    ]);
  const gained = [...added, ...changed].filter((element) => element.type === 'relationship');
  const met = new Set(gained.flatMap(needsOf).map(([, need]) => need));
  const states = new Map<string, Impact['state']>();
  for (const [id, need] of lost.flatMap(needsOf)) {
    if (states.get(id) !== 'dangling') states.set(id, met.has(need) ? 'rewired' : 'dangling');
  }
  return states;
}

/** What depends on an entity: the impact that a change to it would have. */
export function dependantsIn(graph: Applied, id: string): Impact[] {
  const entity = graph.entities.get(id);
  return entity ? impactOf(graph, graph, { added: [], changed: [], removed: [{ type: 'entity', ...entity }] }) : [];
}
