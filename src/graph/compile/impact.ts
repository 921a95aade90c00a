import { TiebreakError } from '../../base/errors.js';
import { activeEntries, type Entry, type Log, listLinks, summarizeEntry } from '../../decisions/index.js';
import { type Backlog, findDependants, type IssueSummary, idKey, isActive, readIssueText } from '../../issues/index.js';
import type { Project } from '../../project/project.js';
import type { Applied } from './apply.js';
import type { Difference } from './difference.js';
import { addTo, byId, type Choice, type GraphRelationship, type Impact, type Switched } from './model.js';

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
export function assessImpact(before: Applied, after: Pick<Applied, 'entities'>, difference: Difference): Impact[] {
  const lost = [...difference.removed, ...difference.changed.map((element) => element.before)];
  if (lost.length === 0) return [];
  const lostRelationships = lost.filter((element) => element.type === 'relationship');
  const dependants = new Map<string, string[]>();
  for (const relationship of before.relationships.values()) {
    for (const [dependant, on] of listDependencies(relationship)) addTo(dependants, on, dependant);
  }
  const outwards = ({ id, cause, depth, path }: Reached): Reached[] =>
    (dependants.get(id) ?? []).map((next) => ({ id: next, cause, depth: depth + 1, path: [next, ...path] }));

  const causes = lost
    .filter(({ type }) => type === 'entity')
    .map(({ id }) => ({ id, cause: id, depth: 0, path: [id] }));
  const seen = new Set(causes.map(({ id }) => id));
  const states = listStates(lostRelationships, difference);
  const impact: Impact[] = [];
  let ring: Reached[] = [
    ...causes.flatMap(outwards),
    ...lostRelationships.flatMap((relationship) =>
      listDependencies(relationship).map(([id, on]) => ({ id, cause: relationship.id, depth: 1, path: [id, on] })),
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

function listDependencies({ from, to, kind }: GraphRelationship): [dependant: string, on: string][] {
  const forwards: [string, string] = [from, to];
  return FEEDING.has(kind) ? [forwards, [to, from]] : [forwards];
}

/** One relationship left without a successor is enough to leave an entity dangling. */
function listStates(lost: readonly GraphRelationship[], { added, changed }: Difference): Map<string, Impact['state']> {
  const needsOf = (relationship: GraphRelationship): [entity: string, need: string][] =>
    listDependencies(relationship).map(([id], end) => [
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
export function listDependants(graph: Applied, id: string): Impact[] {
  const entity = graph.entities.get(id);
  return entity ? assessImpact(graph, graph, { added: [], changed: [], removed: [{ type: 'entity', ...entity }] }) : [];
}

/** The active rules, couplings and exceptions, and the decisions that refine it, which would fall with a choice. */
export function entriesResting(log: Log, choice: Choice): Entry[] {
  const active = activeEntries(log);
  const isFromIssue = ({ type, issue, source_issue_id }: Entry): boolean =>
    type !== 'decision' &&
    [issue, source_issue_id].some((id) => id && choice.issue && idKey(id) === idKey(choice.issue));
  const resting = new Set(
    active.filter((entry) => isFromIssue(entry) || (entry.id === choice.id && entry.type === 'rule')),
  );
  const ids = new Set([choice.id, ...[...resting].map(({ id }) => id)]);
  const linking = active.map((entry) => ({ entry, links: listLinks(entry) })).filter(({ links }) => links.length > 0);
  for (const id of ids) {
    for (const { entry, links } of linking) {
      const kinds = entry.type === 'decision' ? ['refines'] : ['refines', 'relates_to', 'rule_ref'];
      if (!links.some(({ kind, target }) => target === id && kinds.includes(kind))) continue;
      resting.add(entry);
      ids.add(entry.id);
    }
  }
  return [...resting];
}

export function affectedRules(entries: readonly Entry[]): Switched['rules'] {
  return entries.map((entry) => ({ id: entry.id, type: entry.type, statement: summarizeEntry(entry) }));
}

/** The paths and globs that entries govern. */
export function affectedFiles(entries: readonly Entry[]): string[] {
  return entries.flatMap(({ files = [], check, if_changed, paths = [] }) => [
    ...files,
    ...(check?.paths ?? []),
    ...paths,
    ...(if_changed ? [if_changed] : []),
  ]);
}

/** The issue that raised the choice, those that wait for it, and the active ones that cite it. */
export function issuesResting(project: Project, backlog: Backlog, choice: Choice): Switched['issues'] {
  const own = backlog.issues.filter(({ id }) => choice.issue && idKey(id) === idKey(choice.issue));
  const waiting = own.flatMap(({ id }) => findDependants(backlog, id));
  const citing = choice.status === 'waiting' ? [] : issuesCiting(project, backlog, choice.id);
  return [...new Set([...own, ...waiting, ...citing])].map(({ id, title, status }) => ({ id, title, status }));
}

function issuesCiting(project: Project, backlog: Backlog, id: string): IssueSummary[] {
  // People and listings shorten a UUID to its first group.
  const cited = /^[\da-f]{8}(?=-[\da-f]{4}-)/.exec(id)?.[0];
  const citation = new RegExp(`(?<![\\w-])${cited ?? `${id.replace(/\W/g, '\\$&')}(?!-\\w)`}(?!\\w)`);
  return backlog.issues.filter(isActive).filter((issue) => {
    try {
      return citation.test(readIssueText(project, issue).text);
    } catch (error) {
      if (!(error instanceof TiebreakError)) throw error;
      project.warn(error.diagnostic);
      return false;
    }
  });
}
