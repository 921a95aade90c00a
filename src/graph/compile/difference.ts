import type { Applied } from './apply.js';
import { elementKey, listKeys, listSteps } from './apply.js';
import type { ChangedElement, Element, Graph, GraphEntity, GraphRelationship } from './model.js';
import { type Base, byId, type Choice } from './model.js';

export interface Difference {
  readonly added: Element[];
  readonly removed: Element[];
  readonly changed: ChangedElement[];
}

/** Entities first, each kind by id. Which decision brings an element is no part of what it is. */
export function diffGraphs(before: Applied, after: Applied): Difference {
  const entities = compare<GraphEntity>(
    before.entities,
    after.entities,
    (entity) => ({ type: 'entity', ...entity }),
    (a, b) => a.name === b.name && a.kind === b.kind && a.description === b.description,
  );
  const relationships = compare<GraphRelationship>(
    before.relationships,
    after.relationships,
    (relationship) => ({ type: 'relationship', ...relationship }),
    (a, b) => a.from === b.from && a.to === b.to && a.kind === b.kind,
  );
  return {
    added: [...entities.added, ...relationships.added],
    removed: [...entities.removed, ...relationships.removed],
    changed: [...entities.changed, ...relationships.changed],
  };
}

function compare<T extends { readonly id: string }>(
  before: ReadonlyMap<string, T>,
  after: ReadonlyMap<string, T>,
  tagged: (value: T) => Element,
  isSame: (a: T, b: T) => boolean,
): Difference {
  const { added, removed, changed }: Difference = { added: [], removed: [], changed: [] };
  for (const old of before.values()) if (!after.has(old.id)) removed.push(tagged(old));
  for (const value of after.values()) {
    const old = before.get(value.id);
    if (!old) added.push(tagged(value));
    else if (old !== value && !isSame(old, value)) changed.push({ ...tagged(value), before: tagged(old) });
  }
  return { added: added.sort(byId), removed: removed.sort(byId), changed: changed.sort(byId) };
}

type Problems = Pick<Graph, 'conflicts' | 'invalid_assumptions'>;

export function problemsOnlyIn(one: Problems, other: Problems): Problems {
  const shared = new Set([...other.conflicts, ...other.invalid_assumptions].map(({ message }) => message));
  const isOwn = ({ message }: { readonly message: string }): boolean => !shared.has(message);
  return { conflicts: one.conflicts.filter(isOwn), invalid_assumptions: one.invalid_assumptions.filter(isOwn) };
}

/** Those of the choices with an option that names something that differs. */
export function touchedChoices(base: Base, choices: readonly Choice[], difference: Difference): Choice[] {
  const { added, removed, changed } = difference;
  const differing = new Set([...added, ...removed, ...changed].map(({ type, id }) => elementKey(type, id)));
  return choices.filter(({ options }) =>
    options.some((option) => listSteps(base, option).some((step) => listKeys(step).some((key) => differing.has(key)))),
  );
}
