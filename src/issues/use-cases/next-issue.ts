import { join } from 'node:path';
import { field, type Input } from '../../base/input.js';
import type { Project } from '../../project/project.js';
import { loadBacklog } from '../backlog.js';
import { getDependencyGraph, pendingLinks } from '../dependencies.js';
import { numberField } from '../frontmatter.js';
import { type IssueSummary, idKey, isActive, isEpic, priorityRank, type SortKey, sortIssues } from '../issue.js';
import { readIssueFile } from '../read-issue.js';

export const NEXT_ISSUE_INPUT = {
  skip: field.list('leave these out', { short: 's', takes: 'ids' }),
  includeBlocked: field.boolean('also consider issues that wait for another'),
};
export type NextIssueInput = Input<typeof NEXT_ISSUE_INPUT>;

interface NextIssue {
  readonly id: string;
  /** Absolute. */
  readonly path: string;
  readonly outcome_confidence: number | null;
  readonly confidence_score: number | null;
  readonly priority: string;
  readonly decision_needed: boolean;
  readonly blocked?: boolean;
  readonly blocked_by?: readonly string[];
  readonly pending_prerequisites?: readonly string[];
}

/** The best active issue to take up next, or null. Epics are left out, and so are issues that wait for another. */
export async function nextIssue(project: Project, input: NextIssueInput): Promise<NextIssue | null> {
  const backlog = await loadBacklog(project);
  for (const warning of getDependencyGraph(backlog).dangling) project.warn(warning);
  const skipped = new Set(input.skip?.map(idKey));
  const candidates = backlog.issues.filter((issue) => {
    if (!isActive(issue) || isEpic(issue)) return false;
    if (skipped.has(idKey(issue.id)) || skipped.has(String(issue.number))) return false;
    return input.includeBlocked || pendingLinks(backlog, issue.id).length === 0;
  });
  const [best] = sortIssues(candidates, await rankingKeys(project, candidates));
  if (!best) return null;

  const next = {
    id: best.id,
    path: join(project.root, best.path),
    outcome_confidence: best.outcome ?? null,
    confidence_score: best.confidence ?? null,
    priority: best.priority,
    decision_needed: best.decisionNeeded,
  };
  if (!input.includeBlocked) return next;
  const links = pendingLinks(backlog, best.id);
  return {
    ...next,
    blocked: links.length > 0,
    blocked_by: links.filter(({ kind }) => kind !== 'depends_on').map(({ id }) => id),
    pending_prerequisites: links.filter(({ kind }) => kind === 'depends_on').map(({ id }) => id),
  };
}

async function rankingKeys(project: Project, candidates: readonly IssueSummary[]): Promise<SortKey[]> {
  const { strategy, sort_keys } = project.config.issues.next_issue;
  const priority: SortKey = { of: priorityRank(project) };
  const outcome: SortKey = { of: (issue) => issue.outcome, descending: true };
  const confidence: SortKey = { of: (issue) => issue.confidence, descending: true };
  if (!sort_keys?.length) {
    return strategy === 'priority_first' ? [priority, outcome, confidence] : [outcome, confidence, priority];
  }
  const known = new Map(Object.entries({ priority, outcome_confidence: outcome, confidence_score: confidence }));
  return Promise.all(
    sort_keys.map(async ({ key, direction }) => ({
      of: known.get(key)?.of ?? (await numbersUnder(project, key, candidates)),
      descending: direction === 'desc',
    })),
  );
}

/** Any other frontmatter key is not in the cache, so the candidates are read. */
async function numbersUnder(project: Project, key: string, issues: readonly IssueSummary[]): Promise<SortKey['of']> {
  const numbers = new Map<IssueSummary, number | undefined>();
  for (const issue of issues) numbers.set(issue, numberField((await readIssueFile(project, issue)).fields, key));
  return (issue) => numbers.get(issue);
}
