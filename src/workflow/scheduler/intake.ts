// How issues join a run: at its start, and while it watches.
import type { IssueSummary } from '../../issues/index.js';
import { handedOver } from '../../workspace/index.js';
import type { Board } from './board.js';
import type { SharedContext } from './context.js';
import type { IssueHistory } from './history.js';
import { type IssueOutcome, orFailed, outcomeWithoutSteps } from './progress.js';
import { firstToStart, type Queue, queueOf, type Scope } from './queue.js';
import { stampOf } from './stamp.js';

export interface Intake {
  readonly run: SharedContext;
  readonly board: Board;
  readonly scope: Scope;
  /** From before the run was resumed. */
  readonly history: ReadonlyMap<string, IssueHistory>;
  /** The issues that count against `scope.most`. */
  readonly taken: Set<string>;
  /** The run goes to done, or forecasts one that does. */
  readonly toDone: boolean;
}

/** The run's first queue. `landed` are the issues whose interrupted landing has just been completed. */
export async function firstQueue(intake: Intake, landed: readonly string[]): Promise<Queue> {
  const { run, board, history } = intake;
  const standing = new Map<string, IssueOutcome>();
  for (const issue of board.backlog.issues) {
    const { outcome, stamp, state } = history.get(issue.id) ?? {};
    // A kill can fall between the commit and its line in the journal.
    const hasLanded = landed.includes(issue.id) || (issue.status === 'done' && (state === 'land' || state === 'done'));
    if (outcome?.result === 'done' && issue.status === 'done') standing.set(issue.id, outcome);
    else if (hasLanded)
      standing.set(issue.id, outcomeWithoutSteps(issue, 'done', 'It landed as a run was interrupted.'));
    // An agent has had its tries at this very issue, and a resume buys no more.
    else if (outcome?.result === 'failed' && outcome.branch !== undefined) {
      if (stamp === (await stampOf(run.project, board.backlog, issue, outcome))) standing.set(issue.id, outcome);
    }
  }
  const { issues, settled } = await admitted(intake, (id) => !standing.has(id));
  return { issues, settled: [...standing.values(), ...settled] };
}

/** Gives a function that finds the issues that are new to the run, or have changed since their result. */
export function changeFinder(intake: Intake): () => Promise<Queue> {
  const { run, board } = intake;
  let lastSeen = new Map<string, string>();
  return async () => {
    await board.reload();
    const isIdle = (id: string): boolean => !board.isOpen(id) && board.outcomeOf(id)?.result !== 'done';
    const { issues, settled } = queueOf(board.backlog, intake.scope);
    const seen = new Map<string, string>();
    for (const issue of issues.filter(({ id }) => isIdle(id))) {
      const stamp = await stampOf(run.project, board.backlog, issue, board.outcomeOf(issue.id));
      if (stamp !== board.stampOf(issue.id)) seen.set(issue.id, stamp);
    }
    for (const { id, reason } of settled) {
      if (isIdle(id) && reason !== board.outcomeOf(id)?.reason) seen.set(id, reason);
    }
    // A file that differs from one look to the next is still being written.
    const steady = new Set([...seen].filter(([id, stamp]) => lastSeen.get(id) === stamp).map(([id]) => id));
    lastSeen = seen;
    return steady.size === 0 ? { issues: [], settled: [] } : admitted(intake, (id) => steady.has(id));
  };
}

async function admitted(
  { run, board, scope, taken, toDone }: Intake,
  isWanted: (id: string) => boolean,
): Promise<Queue> {
  const queue = queueOf(board.backlog, scope);
  const settled = queue.settled.filter(({ id }) => isWanted(id));
  const open: IssueSummary[] = [];
  for (const issue of queue.issues.filter(({ id }) => isWanted(id))) {
    const outcome = await orFailed(issue, async () => {
      const reason = toDone ? await handedOver(run.project, issue.id) : undefined;
      return reason === undefined ? undefined : outcomeWithoutSteps(issue, 'done', reason);
    });
    if (outcome) settled.push(outcome);
    else open.push(issue);
  }
  const fresh = open.filter(({ id }) => !taken.has(id));
  for (const { id } of firstToStart(board.backlog, fresh, Math.max(0, scope.most - taken.size))) taken.add(id);
  return { issues: open.filter(({ id }) => taken.has(id)), settled };
}
