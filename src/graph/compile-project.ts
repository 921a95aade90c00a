// What `graph`, `what-if` and the view of one entity share: read the files once, then compile any number of sides.

import { UsageError } from '../base/errors.js';
import { sha256 } from '../base/hash.js';
import type { Architecture, Log, ScenarioRecord } from '../decisions/index.js';
import { canonicalJson, type Effective, effective, readArchitecture, readLog } from '../decisions/index.js';
import { type Backlog, isActive, loadBacklog } from '../issues/index.js';
import type { Project } from '../project/project.js';
import { type Applied, applyPicks } from './compile/apply.js';
import { invalidAssumptions } from './compile/assumptions.js';
import { baseOf } from './compile/base.js';
import { choicesIn, picksOf, switchesOf } from './compile/choices.js';
import { type Base, byId, type Choice, type Picks } from './compile/model.js';
import { savedPicks, scenarioCalled, typedPicks } from './compile/select.js';
import type { Graph, GraphInput, GraphResult } from './compile/types.js';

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

export async function readSources(project: Project): Promise<Sources> {
  const architecture = await readArchitecture(project);
  const facts = effective(architecture);
  const base = baseOf(facts);
  const log = await readLog(project);
  const backlog = await loadBacklog(project);
  const choices = choicesIn(log);
  for (const issue of backlog.issues.filter((issue) => issue.decisionNeeded && isActive(issue))) {
    const { waitingChoices } = await import('./waiting-choices.js');
    choices.push(...(await waitingChoices(project, issue, log)));
  }
  const recorded = applyPicks(base, choices, picksOf(choices, new Map()));
  return { architecture, facts, base, log, backlog, choices, recorded };
}

export function compileSide(sources: Sources, { scenario, selections = {} }: GraphInput): Side {
  const { base, choices, recorded } = sources;
  const saved = savedPicks(
    sources,
    scenario === undefined ? {} : findScenario(sources.architecture, scenario).selections,
  );
  const overlay = new Map([...saved.picks, ...typedPicks(sources, selections)]);
  const graph = overlay.size === 0 ? recorded : applyPicks(base, choices, picksOf(choices, overlay));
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
export function resultOf(sources: Sources, side: Side, ...others: Side[]): GraphResult {
  const { graph, conflicts, invalid_assumptions } = side;
  return {
    entities: [...graph.entities.values()].sort(byId),
    relationships: [...graph.relationships.values()].sort(byId),
    conflicts,
    invalid_assumptions,
    decisions: switchesOf(sources.choices, graph.picks),
    selections: Object.fromEntries(graph.picks),
    scenarios: sources.architecture.scenarios.map(({ id }) => id),
    receipt: receiptOf(sources, [...others, side]),
  };
}

/** Of the data that the compiler read, so no clock, cache, path or file layout plays a part. */
export function receiptOf({ architecture, choices }: Sources, sides: readonly Side[], query?: string): string {
  const decisions = choices
    .filter(({ options }) => options.length > 0)
    .map(({ id, status, named, replaces, options }) => ({ id, status, named, replaces, options }));
  const selections = sides.map(({ graph }) => Object.fromEntries(graph.picks));
  return sha256(canonicalJson({ version: 1, records: architecture.digest, decisions, selections, query }));
}
