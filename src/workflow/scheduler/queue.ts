import { formatDiagnostic } from '../../base/diagnostics.js';
import type { Backlog } from '../../issues/index.js';
import { dependencyOrder, type IssueSummary, isEpic, unresolvedPrerequisites } from '../../issues/index.js';
import { type IssueOutcome, outcomeWithoutSteps } from './progress.js';

/** Which issues a run is for. */
export interface Scope {
  /** Taken whatever their status. With none named, every open issue that is no epic is. */
  readonly named: ReadonlySet<string>;
  /** The filters that an id alone can answer, which also hold for a file that cannot be read. */
  readonly admitsId: (id: string) => boolean;
  readonly admits: (issue: IssueSummary) => boolean;
  /** The most issues that the run takes up. */
  readonly most: number;
}

export interface Queue {
  /** Each after its prerequisites, and otherwise by priority. */
  readonly issues: readonly IssueSummary[];
  /** Issues whose result is plain before any step. */
  readonly settled: readonly IssueOutcome[];
}

export function queueOf(backlog: Backlog, { named, admitsId, admits }: Scope): Queue {
  const isAsked = (id: string): boolean => (named.size === 0 || named.has(id)) && admitsId(id);
  const chosen = backlog.issues.filter(
    (issue) => isAsked(issue.id) && (named.size > 0 || mayBeOpen(issue)) && admits(issue),
  );
  const { order, cycles } = dependencyOrder(backlog, chosen);

  // A file that cannot be read may be an open issue, so it is never passed over.
  const settled = backlog.faults.flatMap(({ id, diagnostic }) =>
    id && isAsked(id) ? [outcomeWithoutSteps({ id, title: '' }, 'failed', formatDiagnostic(diagnostic))] : [],
  );
  const issues: IssueSummary[] = [];
  for (const issue of order) {
    const outcome = unworkable(issue) ?? inCycle(issue, cycles);
    if (outcome) settled.push(outcome);
    else issues.push(issue);
  }
  return { issues, settled };
}

/** The first `count` issues of a queue to start. Those that wait for an issue outside it come last. */
export function firstToStart(
  backlog: Backlog,
  issues: readonly IssueSummary[],
  count: number,
): readonly IssueSummary[] {
  if (issues.length <= count) return issues;
  const left = new Set(issues.map(({ id }) => id));
  const picked = new Map<string, IssueSummary>();
  const isFree = ({ id }: IssueSummary): boolean =>
    left.has(id) && unresolvedPrerequisites(backlog, id).every((other) => picked.has(other));
  while (picked.size < count) {
    const issue = backlog.issues.find(isFree) ?? issues.find(({ id }) => left.has(id));
    if (!issue) break;
    left.delete(issue.id);
    picked.set(issue.id, issue);
  }
  return [...picked.values()];
}

/** The outcome of an issue that no step may touch as it stands. */
export function unworkable(issue: IssueSummary): IssueOutcome | undefined {
  const { status, damage, decisionNeeded, warnings } = issue;
  if (damage) return outcomeWithoutSteps(issue, decisionNeeded ? 'waiting' : 'failed', formatDiagnostic(damage));
  if (status === 'unknown') return outcomeWithoutSteps(issue, 'failed', warnings.map(formatDiagnostic).join(' '));
  if (status === 'done') return outcomeWithoutSteps(issue, 'done', 'It is done already.');
  if (status !== 'open' && status !== 'in_progress')
    return outcomeWithoutSteps(issue, 'blocked', `Its status is ${status}.`);
  return isEpic(issue) ? outcomeWithoutSteps(issue, 'blocked', 'It is an epic; run its children.') : undefined;
}

function mayBeOpen(issue: IssueSummary): boolean {
  return !isEpic(issue) && (issue.status === 'open' || issue.status === 'unknown');
}

function inCycle(issue: IssueSummary, cycles: readonly string[][]): IssueOutcome | undefined {
  const cycle = cycles.find((ids) => ids.includes(issue.id));
  return (
    cycle &&
    outcomeWithoutSteps(issue, 'blocked', `It is in a dependency cycle (${cycle.join(', ')}); remove one link.`)
  );
}
