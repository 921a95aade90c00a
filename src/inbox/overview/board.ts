import { field, type Input } from '../../base/input.js';
import { type IssueSummary, idKey, loadBacklog } from '../../issues/index.js';
import type { Project } from '../../project/project.js';
import {
  type IssueHistory,
  issueMachine,
  listWorkToReview,
  readHistory,
  type Spent,
  VERDICT_RUN,
  type WorkRow,
} from '../../workflow/index.js';
import { type JournalledRun, keptRuns, type RunRow, toRunRow } from './runs.js';

const COLUMNS = [
  ...(['open', 'queued', 'working', 'waiting', 'held', 'not_ready', 'blocked', 'failed', 'ready'] as const),
  ...(['handed_over', 'done', 'deferred', 'cancelled'] as const),
];
export type Column = (typeof COLUMNS)[number];

const WAITING_WORK: readonly WorkRow['state'][] = ['obstructed', 'reverted'];

export const BOARD_INPUT = {
  text: field.text("words that all occur in an issue's id, title or labels"),
  limit: field.integer('the most cards in a column; 50 by default'),
};
export type BoardInput = Input<typeof BOARD_INPUT>;

export interface Card extends Pick<IssueSummary, 'id' | 'title' | 'type' | 'priority' | 'path' | 'status'> {
  readonly column: Column;
  /** The state of the machine that it is in, if it is in one. */
  readonly state: string | null;
  readonly reason: string | null;
  /** When a step that is rate limited goes on. */
  readonly wake_at: string | null;
  /** There is a diff to review, landed or not. */
  readonly has_work: boolean;
  readonly confidence: number | null;
  readonly outcome: number | null;
  /** The last run that took it up, and what it cost there. */
  readonly run: number | null;
  readonly spent: Spent | null;
}

export interface Board {
  /** The live run, or else the last one. */
  readonly run: RunRow | null;
  /** Every column, in the order of the work. `total` also counts the cards past the limit. */
  readonly columns: { readonly name: Column; readonly total: number; readonly cards: Card[] }[];
  /** How many issues are in each state of the machine. */
  readonly states: Readonly<Record<string, number>>;
}

/** Where a run last left an issue. */
interface Trace extends IssueHistory {
  readonly run: number | null;
  readonly live: boolean;
  readonly at: string;
}

/** The backlog by state. The files say what is done or flagged; the journals say the rest. */
export async function issueBoard(project: Project, { text = '', limit = 50 }: BoardInput = {}): Promise<Board> {
  const { issues } = await loadBacklog(project);
  const runs = [...keptRuns(project)];
  const traces = readTraces(runs, [...keptRuns(project, VERDICT_RUN)]);
  const work = new Map((await listWorkToReview(project)).work.map((row) => [row.id, row]));
  const cards = issues
    .filter(mentions(text))
    .map((issue) => buildCard(issue, traces.get(idKey(issue.id)), work.get(issue.id)));
  const states: Record<string, number> = {};
  for (const { state } of cards) if (state) states[state] = (states[state] ?? 0) + 1;
  const finished = new Map(issues.map(({ id, completedAt }) => [id, completedAt ?? '']));
  const lastFinished = (a: Card, b: Card): number =>
    (b.run ?? 0) - (a.run ?? 0) || later(finished.get(b.id), finished.get(a.id));
  const columns = COLUMNS.map((name) => {
    const all = cards.filter(({ column }) => column === name);
    if (name === 'done') all.sort(lastFinished);
    return { name, total: all.length, cards: all.slice(0, limit) };
  });
  return { run: runs[0] ? toRunRow(runs[0], project.clock) : null, columns, states };
}

/** By issue, with the outcome of a verdict that was given since. Both lists are newest first. */
export function readTraces(runs: readonly JournalledRun[], verdicts: readonly JournalledRun[]): Map<string, Trace> {
  const traces = new Map<string, Trace>();
  for (const { run, state, records } of runs) {
    const live = state === 'running';
    const times = new Map(records.flatMap((record) => ('key' in record ? [[record.key, record.at]] : [])));
    for (const [id, history] of readHistory(records)) {
      const wasReached = live || history.state !== 'queued';
      if (wasReached && !traces.has(idKey(id)))
        traces.set(idKey(id), { ...history, run, live, at: times.get(id) ?? '' });
    }
  }
  for (const { records, updated_at: at } of verdicts.toReversed()) {
    for (const [id, { outcome }] of readHistory(records)) {
      const trace = traces.get(idKey(id));
      if (outcome && at && trace?.outcome && trace.at <= at) traces.set(idKey(id), { ...trace, outcome, at });
    }
  }
  return traces;
}

export function buildCard(issue: IssueSummary, trace: Trace | undefined, work: WorkRow | undefined): Card {
  const { id, title, type, priority, path, status, confidence = null, outcome = null } = issue;
  const column = chooseColumn(issue, trace, work);
  const state = column === 'working' ? trace?.state : column;
  return {
    ...{ id, title, type, priority, path, status, column, confidence, outcome },
    state: state && Object.hasOwn(issueMachine.states, state) ? state : null,
    reason: findReason(column, trace, work),
    wake_at: (column === 'working' && trace?.wakeAt) || null,
    has_work: work !== undefined || trace?.outcome?.work !== undefined,
    run: trace?.run ?? null,
    spent: trace?.spent ?? null,
  };
}

function chooseColumn({ status, decisionNeeded }: IssueSummary, trace?: Trace, work?: WorkRow): Column {
  if (status === 'done' || status === 'cancelled' || status === 'deferred') return status;
  if (trace?.live && !trace.outcome) return trace.state === 'queued' ? 'queued' : 'working';
  if (work?.state === 'handed_over') return work.state;
  if (decisionNeeded) return 'waiting';
  if (work?.state === 'held' || work?.state === 'failed') return work.state;
  if (work && WAITING_WORK.includes(work.state)) return 'waiting';
  if (status !== 'open' && status !== 'in_progress') return 'blocked';
  const result = trace?.outcome?.result;
  // What it waited for has been settled since, or it has been reopened.
  if (result === 'waiting' || result === 'done') return 'open';
  return result ?? 'open';
}

function findReason(column: Column, trace?: Trace, work?: WorkRow): string | null {
  if (work && (work.state === column || (WAITING_WORK.includes(work.state) && column === 'waiting'))) {
    return work.reason.charAt(0).toUpperCase() + work.reason.slice(1);
  }
  if (trace?.outcome?.result === column) return trace.outcome.headline || trace.outcome.reason || null;
  if (column === 'open' && trace && !trace.outcome) return `Run ${trace.run} ended during ${trace.state}.`;
  return column === 'waiting' ? 'A decision is needed.' : null;
}

function later(one = '', other = ''): number {
  return Number(one > other) - Number(one < other);
}

function mentions(text: string): (issue: IssueSummary) => boolean {
  const words = text.toLowerCase().split(/\s+/).filter(Boolean);
  return ({ id, title, labels }) => words.every((word) => `${id} ${title} ${labels}`.toLowerCase().includes(word));
}
