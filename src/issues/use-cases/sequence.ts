import { join } from 'node:path';
import { field, type Input } from '../../base/input.js';
import { proseLines } from '../../formats/markdown-lines.js';
import type { Project } from '../../project/project.js';
import { type Backlog, loadBacklog } from '../backlog.js';
import { dependencyOrder, getDependencyGraph, pendingLinks } from '../dependencies.js';
import { type IssueSummary, idKey, isActive, priorityRank, sortIssues } from '../issue.js';
import { readIssueText } from '../read-issue.js';
import { requireCategory } from './vocabulary.js';

export const SEQUENCE_INPUT = {
  type: field.list('only these types, such as BUG,FEAT', { short: 'T', takes: 'types' }),
  limit: field.integer('at most this many (default: 10)', { short: 'n', min: 1 }),
};
export type SequenceInput = Input<typeof SEQUENCE_INPUT>;

export interface SequenceRow {
  readonly id: string;
  readonly priority: string;
  readonly title: string;
  /** Absolute. */
  readonly path: string;
  /** Only the links that still hold it up. */
  readonly blocked_by: readonly string[];
  readonly deferred_blockers: readonly string[];
  readonly blocks: readonly string[];
  readonly depends_on: readonly string[];
  /** Active issues that its text says it needs, and its links do not. */
  readonly unverified_prose_deps: readonly string[];
  readonly in_cycle: boolean;
  readonly decision_needed: boolean;
}

/** The active issues, each after its prerequisites. */
export async function sequenceIssues(project: Project, { type, limit }: SequenceInput): Promise<SequenceRow[]> {
  const types = type?.map((word) => requireCategory(project, word).prefix);
  const backlog = await loadBacklog(project);
  const { nodes, dangling } = getDependencyGraph(backlog);
  const active = sortIssues(backlog.issues.filter(isActive), [{ of: priorityRank(project) }, { of: ({ id }) => id }]);
  const { order, cycles } = dependencyOrder(backlog, active);
  for (const warning of dangling) project.warn(warning);
  for (const cycle of cycles) {
    project.warn({ message: `dependency cycle: ${cycle.join(', ')}`, remedy: 'Remove one of the links between them.' });
  }
  const inCycle = new Set(cycles.flat());
  const shown = order.filter((issue) => types?.includes(issue.type) ?? true).slice(0, limit);
  return shown.map((issue) => {
    const links = pendingLinks(backlog, issue.id);
    const node = nodes.get(idKey(issue.id));
    const blocked = [...(node?.dependants ?? [])].filter(
      (other) => node && other.issue && isActive(other.issue) && other.prerequisites.get(node) === 'blocked_by',
    );
    return {
      id: issue.id,
      priority: issue.priority,
      title: issue.title,
      path: join(project.root, issue.path),
      blocked_by: listIds(links.filter(({ kind }) => kind !== 'depends_on')),
      deferred_blockers: listIds(links.filter(({ status }) => status === 'deferred')),
      blocks: listIds(blocked),
      depends_on: listIds(links.filter(({ kind }) => kind === 'depends_on')),
      unverified_prose_deps: proseDependencies(project, backlog, issue).filter((id) => !listIds(links).includes(id)),
      in_cycle: inCycle.has(issue.id),
      decision_needed: issue.decisionNeeded,
    };
  });
}

function listIds(items: readonly { readonly id: string }[]): string[] {
  return items.map(({ id }) => id).sort();
}

const PROSE_DEPENDENCY =
  /(?<!\b(?:not|longer) )\b(?:depends on|blocked by|requires)[*:]{0,3} [*[]{0,3}([a-z]+-\d+(?:\.\d+)*)/gi;

function proseDependencies(project: Project, backlog: Backlog, issue: IssueSummary): string[] {
  const named = proseLines(readIssueText(project, issue).text)
    .flatMap((line) => [...line.matchAll(PROSE_DEPENDENCY)])
    .flatMap(([, id = '']) => getDependencyGraph(backlog).nodes.get(idKey(id))?.issue ?? []);
  return listIds([...new Set(named)].filter((other) => other.id !== issue.id && isActive(other)));
}
