import type { Base, Choice, Picks } from './model.js';
import { keyOf, readStep, type Step, stepsOf } from './steps.js';
import type { Conflict, GraphEntity, GraphRelationship } from './types.js';

/** The base with the deltas of the picked options. */
export interface Applied {
  readonly picks: Picks;
  readonly entities: Map<string, GraphEntity>;
  /** Both ends of each are among `entities`. */
  readonly relationships: Map<string, GraphRelationship>;
  /** The relationships that were left out because an end is missing. */
  readonly loose: GraphRelationship[];
  /** The decision that wrote each element, by its key. */
  readonly writers: Map<string, string>;
  readonly conflicts: Conflict[];
}

type Refusal = readonly [kind: Conflict['kind'], cause: string];

/** Applies the choices in the order given. An operation that conflicts is skipped, and the rest go on. */
export function applyPicks(base: Base, choices: readonly Choice[], picks: Picks): Applied {
  const graph: Applied = {
    picks,
    entities: indexed(base.entities),
    relationships: indexed(base.relationships),
    loose: [],
    writers: new Map(),
    conflicts: [...base.conflicts],
  };
  const known = new Map(choices.map((choice) => [choice.id, choice]));
  for (const { id: decision, options, replaces } of choices.filter(({ id }) => picks.has(id))) {
    const option = options.find(({ label }) => label === picks.get(decision));
    const retired = retiredKeys(base, known, replaces);
    for (const [index, operation] of option?.operations.entries() ?? []) {
      const step = readStep(base, operation);
      const refusal: Refusal | undefined =
        typeof step === 'string'
          ? ['bad_operation', `has a bad operation, number ${index + 1}: ${step}`]
          : applyStep(graph, step, decision, retired);
      if (!refusal) continue;
      const element = typeof step === 'string' ? undefined : step.id;
      const message = `${decision}=${option?.label} ${refusal[1]}`;
      graph.conflicts.push({ kind: refusal[0], decision, option: option?.label, element, message });
    }
  }
  dropLoose(graph);
  return graph;
}

function indexed<T extends { readonly id: string }>(elements: readonly T[]): Map<string, T> {
  const index = new Map<string, T>();
  for (const element of elements) index.set(element.id, element);
  return index;
}

/** What the entries that a choice replaces had brought. Its delta was written while those were still there. */
function retiredKeys(base: Base, known: ReadonlyMap<string, Choice>, replaces: readonly string[]): Set<string> {
  const keys = new Set<string>();
  const reached = new Set(replaces);
  for (const id of reached) {
    const earlier = known.get(id);
    for (const next of earlier?.replaces ?? []) reached.add(next);
    const option = earlier?.options.find(({ label }) => label === earlier.named);
    for (const step of option ? stepsOf(base, option) : []) if (step.value) keys.add(keyOf(step.type, step.id));
  }
  return keys;
}

function applyStep(graph: Applied, step: Step, decision: string, retired: ReadonlySet<string>): Refusal | undefined {
  const { verb, type, id, expected } = step;
  const key = keyOf(type, id);
  const writer = graph.writers.get(key);
  if (writer !== undefined && writer !== decision) {
    return ['written_twice', `would ${verb} the ${key}, which ${writer} has written`];
  }
  const elements = type === 'entity' ? graph.entities : graph.relationships;
  const exists = elements.has(id) || (verb !== 'add' && writer === undefined && retired.has(key));
  if (expected !== undefined && expected !== exists) {
    return ['expectation_failed', `expects the ${key} to be ${expected ? 'present' : 'absent'}, and it is not`];
  }
  if (verb === 'add' && exists) return ['already_present', `would add the ${key}, which is already there`];
  if (verb !== 'add' && !exists) return ['absent', `would ${verb} the ${key}, which is not there`];

  graph.writers.set(key, decision);
  if (!step.value) elements.delete(id);
  else if (step.type === 'relationship') graph.relationships.set(id, { ...step.value, decision });
  else graph.entities.set(id, { ...step.value, merged: graph.entities.get(id)?.merged, decision });
  return undefined;
}

/** Relationships go with a removed entity. One that another decision wrote was counting on it, so it is reported. */
function dropLoose({ entities, relationships, writers, loose }: Applied): void {
  for (const relationship of relationships.values()) {
    const { id, from, to, decision } = relationship;
    if (entities.has(from) && entities.has(to)) continue;
    relationships.delete(id);
    const wentWith = (end: string): boolean => {
      const remover = writers.get(keyOf('entity', end));
      return !entities.has(end) && remover !== undefined && (decision ?? remover) === remover;
    };
    if (!wentWith(from) && !wentWith(to)) loose.push(relationship);
  }
}
