// What `graph`, `what-if` and the view of one entity share: read the files once, then compile any number of sides.
import { UsageError } from '../base/errors.js';
import { sha256 } from '../base/hash.js';
import {
  type Architecture,
  applyJudgements,
  canonicalJson,
  EDGE_PREDICATES,
  type Effective,
  type Log,
  readArchitecture,
  readLog,
  type ScenarioRecord,
} from '../decisions/index.js';
import { type Backlog, isActive, loadBacklog } from '../issues/index.js';
import type { Project } from '../project/project.js';
import { type Applied, applyPicks } from './compile/apply.js';
import { invalidAssumptions } from './compile/assumptions.js';
import { currentPicks, listChoices, listSwitches, savedPicks, scenarioCalled, typedPicks } from './compile/choices.js';
import type { Conflict, Graph, GraphEntity, GraphInput, GraphRelationship, GraphResult } from './compile/model.js';
import { type Base, byId, type Capability, type Choice, type Picks } from './compile/model.js';

export interface Sources {
  readonly architecture: Architecture;
  readonly facts: Effective;
  readonly base: Base;
  readonly log: Log;
  readonly backlog: Backlog;
  /** In the order in which they apply. */
  readonly choices: readonly Choice[];
  readonly recorded: Applied;
}

/** The architecture under one set of choices. */
export interface Side extends Pick<Graph, 'conflicts' | 'invalid_assumptions'> {
  readonly graph: Applied;
  /** The choices that were laid over those of the log. */
  readonly overlay: Picks;
}

const STANCES = new Map<string, Capability['stance']>([
  ['requires_capability', 'requires'],
  ['provides_capability', 'provides'],
  ['lacks_capability', 'lacks'],
]);

export async function readSources(project: Project): Promise<Sources> {
  const architecture = await readArchitecture(project);
  const facts = applyJudgements(architecture);
  const base = buildBase(facts);
  const log = await readLog(project);
  const backlog = await loadBacklog(project);
  const choices = listChoices(log);
  for (const issue of backlog.issues.filter((issue) => issue.decisionNeeded && isActive(issue))) {
    const { waitingChoices } = await import('./waiting-choices.js');
    choices.push(...(await waitingChoices(project, issue, log)));
  }
  const recorded = applyPicks(base, choices, currentPicks(choices, new Map()));
  return { architecture, facts, base, log, backlog, choices, recorded };
}

export function compileSide(sources: Sources, { scenario, selections = {} }: GraphInput): Side {
  const { base, choices, recorded } = sources;
  const saved = savedPicks(
    sources,
    scenario === undefined ? {} : findScenario(sources.architecture, scenario).selections,
  );
  const overlay = new Map([...saved.picks, ...typedPicks(sources, selections)]);
  const graph = overlay.size === 0 ? recorded : applyPicks(base, choices, currentPicks(choices, overlay));
  return {
    graph,
    overlay,
    conflicts: [...saved.conflicts, ...graph.conflicts],
    invalid_assumptions: invalidAssumptions(base, choices, graph, recorded),
  };
}

function findScenario({ scenarios }: Architecture, typed: string): ScenarioRecord {
  const found = scenarioCalled(scenarios, typed);
  if (found) return found;
  const ids = scenarios.map(({ id }) => id).join(', ');
  throw new UsageError(`no scenario is called ${JSON.stringify(typed)}`, {
    remedy: ids ? `Give one of ${ids}.` : 'Save one with `tiebreak what-if DECISION=OPTION --save NAME`.',
  });
}

/** `others` are the further sides that the result rests on. */
export function toResult(sources: Sources, side: Side, ...others: Side[]): GraphResult {
  const { graph, conflicts, invalid_assumptions } = side;
  return {
    entities: [...graph.entities.values()].sort(byId),
    relationships: [...graph.relationships.values()].sort(byId),
    conflicts,
    invalid_assumptions,
    decisions: listSwitches(sources.choices, graph.picks),
    selections: Object.fromEntries(graph.picks),
    scenarios: sources.architecture.scenarios.map(({ id }) => id),
    receipt: buildReceipt(sources, [...others, side]),
  };
}

/** Of the data that the compiler read, so no clock, cache, path or file layout plays a part. */
export function buildReceipt({ architecture, choices }: Sources, sides: readonly Side[], query?: string): string {
  const decisions = choices
    .filter(({ options }) => options.length > 0)
    .map(({ id, status, named, replaces, options }) => ({
      id,
      status,
      named,
      replaces,
      options: options.map(({ label, title, operations }) => ({ label, title, operations })),
    }));
  const selections = sides.map(({ graph }) => Object.fromEntries(graph.picks));
  return sha256(canonicalJson({ version: 1, records: architecture.digest, decisions, selections, query }));
}

/** The records with the deltas of the selected options. It writes nothing. */
export async function architectureGraph(project: Project, input: GraphInput = {}): Promise<GraphResult> {
  const sources = await readSources(project);
  return toResult(sources, compileSide(sources, input));
}

/** The records that hold, as a graph. The first id of a group of merged entities stands for the group. */
function buildBase(facts: Effective): Base {
  const groups = new Map(facts.groups.map(([first = '', ...others]) => [first, others]));
  const entity = new Map([...groups].flatMap(([first, others]) => others.map((id) => [id, first])));
  const standIn = (id: string): string => entity.get(id) ?? id;
  const { relationships, relationship } = buildEdges(facts, standIn);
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
function buildEdges(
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
