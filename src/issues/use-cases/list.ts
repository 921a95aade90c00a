import { join, resolve } from 'node:path';
import { isFolder } from '../../platform/files.js';
import type { Project } from '../../project/project.js';
import { loadBacklog } from '../backlog.js';
import { type IssueSummary, idKey } from '../issue.js';
import { priorityRank, type SortKey, sortIssues } from '../order.js';
import { requireCategory, requirePriority, requireStatus, unknownWord } from './vocabulary.js';

export interface ListInput {
  readonly type?: readonly string[];
  readonly priority?: readonly string[];
  /** Statuses, or `all`. Open by default. */
  readonly status?: readonly string[];
  /** Any one of them is enough. */
  readonly label?: readonly string[];
  readonly milestone?: string;
  readonly parent?: string;
  readonly decisionNeeded?: boolean;
  readonly sort?: string;
  readonly asc?: boolean;
  readonly desc?: boolean;
  readonly limit?: number;
  readonly includeSummary?: boolean;
}

export interface IssueRow {
  readonly id: string;
  readonly priority: string;
  readonly type: string;
  readonly title: string;
  /** Absolute. */
  readonly path: string;
  readonly status: string;
  readonly discovered_date: string | null;
  readonly completed_at: string | null;
  readonly parent: string | null;
  readonly labels: readonly string[];
  readonly milestone: string | null;
  readonly decision_needed: boolean;
  readonly summary?: string | null;
}

export async function listIssues(project: Project, input: ListInput): Promise<IssueRow[]> {
  return rowsOf(project, await selectIssues(project, input), input);
}

/** The issues that pass every filter, sorted. */
export async function selectIssues(project: Project, input: ListInput): Promise<IssueSummary[]> {
  const [passes, sortKey] = [filterFor(project, input), sortKeyFor(project, input)];
  const { issues } = await loadBacklog(project);
  const { base_dir } = project.config.issues;
  if (issues.length === 0 && !isFolder(resolve(project.root, base_dir))) {
    project.warn({
      path: base_dir,
      message: 'there is no such folder',
      remedy: 'Run `tiebreak init`, or correct issues.base_dir.',
    });
  }
  return sortIssues(issues.filter(passes), [sortKey]);
}

export async function rowsOf(project: Project, issues: readonly IssueSummary[], input: ListInput): Promise<IssueRow[]> {
  const summaryOf = input.includeSummary ? (await import('./summary.js')).summaryOfFile : undefined;
  return issues.slice(0, input.limit).map((issue) => ({
    id: issue.id,
    priority: issue.priority,
    type: issue.type,
    title: issue.title,
    path: join(project.root, issue.path),
    status: issue.status,
    discovered_date: issue.discoveredDate ?? null,
    completed_at: issue.completedAt ?? null,
    parent: issue.parent ?? null,
    labels: issue.labels,
    milestone: issue.milestone ?? null,
    decision_needed: issue.decisionNeeded,
    summary: summaryOf?.(project, issue),
  }));
}

export function filterFor(project: Project, input: ListInput): (issue: IssueSummary) => boolean {
  const { milestone, parent, decisionNeeded } = input;
  const status = given(input.status) ?? ['open'];
  const isAll = status.some((word) => word.toLowerCase() === 'all');
  const statuses: string[] | undefined = isAll ? undefined : status.map(requireStatus);
  const types = given(input.type)?.map((type) => requireCategory(project, type).prefix);
  const priorities = given(input.priority)?.map((priority) => requirePriority(project, priority));
  const labels = given(input.label)?.map((label) => label.toLowerCase());
  return (issue) =>
    (statuses?.includes(issue.status) ?? true) &&
    (types?.includes(issue.type) ?? true) &&
    (priorities?.includes(issue.priority) ?? true) &&
    (!labels || issue.labels.some((label) => labels.includes(label.toLowerCase()))) &&
    (!milestone || issue.milestone === milestone) &&
    (!parent || hasParent(issue, parent)) &&
    (decisionNeeded === undefined || issue.decisionNeeded === decisionNeeded);
}

/** A filter left blank, as by a script's unset variable, filters nothing. */
function given(words: readonly string[] | undefined): readonly string[] | undefined {
  return words?.length ? words : undefined;
}

export function hasParent({ parent }: IssueSummary, id: string): boolean {
  if (parent === undefined) return false;
  const [named, wanted] = [idKey(parent), idKey(id)];
  // Either may be a bare number.
  return named === wanted || named.endsWith(`-${wanted}`) || wanted.endsWith(`-${named}`);
}

function sortKeyFor(project: Project, { sort = 'priority', asc, desc }: ListInput): SortKey {
  const keys = new Map<string, SortKey>([
    ['priority', { of: priorityRank(project) }],
    ['id', { of: (issue) => issue.number }],
    ['type', { of: (issue) => issue.type }],
    ['title', { of: (issue) => issue.title.toLowerCase() }],
    ['status', { of: (issue) => issue.status }],
    ['created', { of: (issue) => issue.discoveredDate, descending: true }],
    ['completed', { of: (issue) => issue.completedAt?.replace(' ', 'T'), descending: true }],
    ['confidence', { of: (issue) => issue.confidence }],
    ['outcome', { of: (issue) => issue.outcome }],
  ]);
  const key = keys.get(sort);
  if (!key) throw unknownWord('sort key', sort, [...keys.keys()]);
  return { of: key.of, descending: desc || (!asc && key.descending) };
}
