import { TiebreakError } from '../../base/errors.js';
import { type Entry, readLog, supersededIds } from '../../decisions/index.js';
import { type RunStore, runStore } from '../../engine/index.js';
import { idKey, loadBacklog } from '../../issues/index.js';
import type { Project } from '../../project/project.js';
import { listWork, whereKept } from '../../workspace/index.js';
import type { IssueResult } from '../machine-types.js';
import { type IssueHistory, readHistory, type Spent, secondsLive, sumSpending } from '../scheduler/history.js';
import type { IssueOutcome } from '../scheduler/outcome.js';
import { actorName, describeSelection } from '../steps/decide/rationale.js';
import { BACKLOG_RUN, type RunState, readRun } from './status.js';

export interface ReportedIssue extends Omit<IssueOutcome, 'result'> {
  /** Null for an issue that the run has not finished. */
  readonly result: IssueResult | null;
  /** `queued`, the step that it is in, or its result. */
  readonly state: string;
  readonly spent: Spent;
}

export interface ReportedDecision {
  readonly id: string;
  readonly entry: string;
  readonly question: string;
  readonly choice: string;
  readonly reason: string;
  readonly by: string;
  readonly by_host: boolean;
}

/** What capture found in landed work that a person should see. */
export interface ReportedCapture {
  readonly id: string;
  readonly entry: string;
  readonly deviations: readonly string[];
  /** The entries that confirming this proposal would retire. */
  readonly replaces: readonly string[];
}

export interface NightReport extends Pick<RunState, 'state' | 'request'> {
  readonly run: number;
  readonly started_at: string;
  readonly updated_at: string;
  readonly seconds: number;
  readonly stopped: string | null;
  /** Such as that there was no sandbox. */
  readonly warnings: readonly string[];
  readonly issues: readonly ReportedIssue[];
  readonly decisions: readonly ReportedDecision[];
  readonly captured: readonly ReportedCapture[];
  readonly spent: Spent;
  /** Where the run writes it as Markdown, when it ends. */
  readonly path: string;
}

/** What a run did; by default the live or last one. It needs only the journal, so a killed run has a report too. */
export async function runReport(project: Project, run?: number): Promise<NightReport> {
  const store = runStore(project, BACKLOG_RUN);
  const report = await nightReport(project, store, run);
  if (report) return report;
  const latest = store.latest();
  if (latest === 0) throw new TiebreakError('nothing has run here yet', { remedy: '`tiebreak run` starts a run.' });
  throw new TiebreakError(`there is no journal of run ${run ?? latest}`, { remedy: `The last run is ${latest}.` });
}

/** What a run did, from its journal; by default the live or last one. Undefined when there is no such run. */
async function nightReport(project: Project, store: RunStore, number?: number): Promise<NightReport | undefined> {
  const { records, run, state, request, summary, started_at, updated_at } = readRun(store, number);
  if (run === null || started_at === null || updated_at === null) return undefined;
  const last = records.at(-1);
  const journalled = [...readHistory(records).values()].map(reportedIssue);
  const issues = await withUnfinishedDescribed(project, journalled);
  const { entries } = await readLog(project);
  return {
    run,
    // A run still holds its lock while it writes its own report.
    state: last?.type === 'end' ? last.status : state,
    request,
    started_at,
    updated_at,
    seconds: secondsLive(records),
    stopped: typeof summary.stopped === 'string' ? summary.stopped : null,
    warnings: [...new Set(records.flatMap((record) => (record.type === 'warning' ? [record.message] : [])))],
    issues,
    decisions: listDecisions(entries, issues, [started_at, updated_at]),
    captured: listCaptures(entries, issues),
    spent: sumSpending(records),
    path: store.report(run),
  };
}

function reportedIssue({ id, state, outcome, spent }: IssueHistory): ReportedIssue {
  return { id, title: '', result: null, reason: '', headline: '', gaps: [], questions: [], ...outcome, state, spent };
}

/** The journal has an issue's title and branch only with its result. */
async function withUnfinishedDescribed(project: Project, issues: ReportedIssue[]): Promise<ReportedIssue[]> {
  if (issues.every(({ result }) => result !== null)) return issues;
  const titles = new Map((await loadBacklog(project)).issues.map(({ id, title }) => [id, title]));
  const works = new Map((project.git ? listWork(project) : []).map((work) => [work.id, work]));
  return issues.map((issue) => {
    if (issue.result !== null) return issue;
    const work = works.get(issue.id);
    return { ...issue, title: titles.get(issue.id) ?? '', ...(work && whereKept(project, work)) };
  });
}

function listCaptures(entries: readonly Entry[], issues: readonly ReportedIssue[]): ReportedCapture[] {
  const landed = new Map(issues.filter(({ result }) => result === 'done').map(({ id }) => [idKey(id), id]));
  return entries.flatMap((entry) => {
    const id = landed.get(idKey(entry.issue ?? ''));
    if (!id || !entry.reconciliation) return [];
    const { deviations } = entry.reconciliation;
    const replaces = entry.status === 'proposed' ? [...supersededIds(entry)] : [];
    return deviations.length + replaces.length > 0 ? { id, entry: entry.id, deviations, replaces } : [];
  });
}

/** Those made while the run went, and the earlier ones that its landed work rests on. The log also has people's answers. */
function listDecisions(
  entries: readonly Entry[],
  issues: readonly ReportedIssue[],
  [from, to]: readonly [string, string],
): ReportedDecision[] {
  const byKey = new Map(issues.map((issue) => [idKey(issue.id), issue]));
  return entries.flatMap((entry) => {
    const issue = byKey.get(idKey(entry.issue ?? ''));
    const at = Date.parse(entry.timestamp);
    if (!issue || !entry.question || at > Date.parse(to)) return [];
    if (at < Date.parse(from) && issue.result !== 'done') return [];
    return {
      id: issue.id,
      entry: entry.id,
      question: entry.question.text ?? entry.title ?? issue.title,
      choice: describeSelection(entry),
      reason: entry.rationale,
      by: actorName(entry.decided_by),
      by_host: entry.decided_by?.kind === 'host',
    };
  });
}
