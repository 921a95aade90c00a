import { argument, field, type Input } from '../base/input.js';
import { findEntity } from '../decisions/index.js';
import type { Project } from '../project/project.js';
import { elementKey, listKeys, listSteps } from './compile/apply.js';
import { listDependants } from './compile/impact.js';
import { byId, type EntityResult, GRAPH_INPUT, type GraphEntity } from './compile/model.js';
import { buildReceipt, compileSide, readSources, type Sources } from './compile-project.js';

export const INSPECT_INPUT = {
  entity: argument(field.text('an entity, given by id, name or alias')),
  ...GRAPH_INPUT,
};
type EntityInput = Input<typeof INSPECT_INPUT>;

/** One entity under the given choices, with all that is known of it and of those merged with it. */
export async function inspectEntity(project: Project, input: EntityInput): Promise<EntityResult> {
  const sources = await readSources(project);
  const { base, choices, facts, architecture } = sources;
  const side = compileSide(sources, input);
  const { graph } = side;
  const known = new Map(
    [...offered(sources), ...base.entities, ...graph.entities.values()].map((one) => [one.id, one]),
  );
  const standIn = (id: string): string => base.standsFor.entity.get(id) ?? id;
  const mergedNames = facts.entities
    .filter(({ id }) => standIn(id) !== id)
    .flatMap(({ id, name }) => [id, name].map((name) => ({ entity_id: id, name })));
  const aliases = [...facts.aliases, ...mergedNames].map(({ entity_id, name }) => ({
    entity_id: standIn(entity_id),
    name,
  }));
  const entity: GraphEntity = findEntity(known, aliases, input.entity);
  const isIt = (id: string): boolean => standIn(id) === entity.id;

  const relationships = [...graph.relationships.values()].sort(byId);
  const nameOf = (id: string): string => known.get(standIn(id))?.name ?? id;
  const claims = facts.claims.filter(({ subject, object }) => isIt(subject) || isIt(object));
  const records = [
    ...facts.entities.filter(({ id }) => isIt(id)),
    ...facts.aliases.filter((one) => isIt(one.entity_id)),
  ];
  const cited = new Set([...records, ...claims].flatMap(({ evidence = [] }) => evidence));
  const key = elementKey('entity', entity.id);
  return {
    entity,
    present: graph.entities.has(entity.id),
    aliases: [...new Set(records.map(({ name }) => name))].filter((name) => name !== entity.name),
    outgoing: relationships.filter(({ from }) => isIt(from)).map((one) => ({ ...one, name: nameOf(one.to) })),
    incoming: relationships.filter(({ to }) => isIt(to)).map((one) => ({ ...one, name: nameOf(one.from) })),
    claims: claims.map(({ id, subject, predicate, object, epistemic_state: state }) => ({
      id,
      subject: nameOf(subject),
      predicate,
      object: nameOf(object),
      state,
    })),
    evidence: architecture.evidence
      .filter(({ id }) => cited.has(id))
      .map(({ id, path, quote }) => ({ id, path, quote })),
    decisions: choices.flatMap(({ id, title, options }) =>
      options
        .filter((option) => listSteps(base, option).some((step) => listKeys(step).includes(key)))
        .map(({ label }) => ({ id, title, option: label, selected: graph.picks.get(id) === label })),
    ),
    dependants: listDependants(graph, entity.id),
    receipt: buildReceipt(sources, [side], entity.id),
  };
}

/** The entities that any option would bring. */
function offered({ base, choices }: Sources): GraphEntity[] {
  const steps = choices.flatMap(({ options }) => options).flatMap((option) => listSteps(base, option));
  return steps.flatMap((step) => (step.type === 'entity' && step.value ? step.value : []));
}
