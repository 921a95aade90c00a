import type { Applied } from './apply.js';
import { elementKey, listKeys, listSteps } from './apply.js';
import { isOpenToChange } from './choices.js';
import type { InvalidAssumption } from './model.js';
import { addTo, type Base, type Capability, type Choice } from './model.js';

/** What no longer holds in `graph`. `recorded` is the graph of the log's own choices, and may be the same one. */
export function invalidAssumptions(
  base: Base,
  choices: readonly Choice[],
  graph: Applied,
  recorded: Applied,
): InvalidAssumption[] {
  return [
    ...missingEndpoints(graph),
    ...strandedOptions(base, choices, graph, recorded),
    ...unmetCapabilities(base.capabilities, graph, recorded),
  ];
}

function missingEndpoints({ loose, entities, picks }: Applied): InvalidAssumption[] {
  return loose.map(({ id, from, to, kind, decision }) => {
    const missing = [...new Set([from, to])].filter((end) => !entities.has(end));
    const message = `${from} ${kind} ${to}, but there is no ${missing.join(' and no ')}`;
    return { kind: 'missing_endpoint', decision, option: decision && picks.get(decision), element: id, message };
  });
}

/** Options that could no longer be taken, because another decision has taken away something that they need. */
function strandedOptions(
  base: Base,
  choices: readonly Choice[],
  graph: Applied,
  recorded: Applied,
): InvalidAssumption[] {
  const takenBy = new Map<string, string>();
  for (const [key, decision] of recorded.writers) if (holds(recorded, key)) takenBy.set(key, decision);
  for (const [key, decision] of graph.writers) takenBy.set(key, decision);
  for (const key of takenBy.keys()) if (holds(graph, key)) takenBy.delete(key);
  if (takenBy.size === 0) return [];

  return choices.filter(isOpenToChange).flatMap(({ id: decision, options, replaces }) =>
    options
      .filter(({ label }) => label !== graph.picks.get(decision))
      .flatMap((option) => {
        const steps = listSteps(base, option);
        const brought = new Set(steps.filter(({ verb }) => verb === 'add').map(({ type, id }) => elementKey(type, id)));
        return [...new Set(steps.flatMap(listKeys))].flatMap((key): InvalidAssumption[] => {
          const taker = takenBy.get(key);
          if (taker === undefined || taker === decision || replaces.includes(taker) || brought.has(key)) return [];
          const message = `${decision}=${option.label} needs the ${inWords(base, key)}, which is gone`;
          return [{ kind: 'option_needs_removed', decision, option: option.label, element: findId(key), message }];
        });
      }),
  );
}

/** The id of a mined entity is a hash, which tells a reader nothing. */
function inWords({ entities }: Base, key: string): string {
  const name = entities.find(({ id }) => elementKey('entity', id) === key)?.name;
  return name === undefined ? key : `entity ${name} (${findId(key)})`;
}

function findId(key: string): string {
  return key.slice(key.indexOf(' ') + 1);
}

function holds({ entities, relationships }: Applied, key: string): boolean {
  return (key.startsWith('entity ') ? entities : relationships).has(findId(key));
}

/** Silence proves nothing: a need is unmet only if a neighbour is known to lack it, or the one that met it has gone. */
function unmetCapabilities(
  capabilities: readonly Capability[],
  graph: Applied,
  recorded: Applied,
): InvalidAssumption[] {
  const needs = capabilities.filter(({ stance, entity }) => stance === 'requires' && graph.entities.has(entity));
  if (needs.length === 0) return [];
  const keyFor = (entity: string, stance: string, name: string): string =>
    `${entity}\n${stance}\n${name.toLowerCase()}`;
  const stated = new Set(capabilities.map(({ entity, stance, name }) => keyFor(entity, stance, name)));
  const [now, before] = [findNeighbours(graph), findNeighbours(recorded)];
  return needs.flatMap(({ entity, name }): InvalidAssumption[] => {
    const neighbour = (around: Map<string, string[]>, stance: string): string | undefined =>
      around.get(entity)?.find((id) => stated.has(keyFor(id, stance, name)));
    const [lacking, lost] = [neighbour(now, 'lacks'), neighbour(before, 'provides')];
    if (neighbour(now, 'provides') || !(lacking || lost)) return [];
    const cause = lacking ? `${lacking} lacks` : `it had from ${lost}`;
    return [{ kind: 'unmet_capability', element: entity, message: `${entity} requires ${name}, which ${cause}` }];
  });
}

function findNeighbours({ relationships }: Applied): Map<string, string[]> {
  const neighbours = new Map<string, string[]>();
  for (const { from, to } of relationships.values()) {
    addTo(neighbours, from, to);
    addTo(neighbours, to, from);
  }
  return neighbours;
}
