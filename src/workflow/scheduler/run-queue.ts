import { hostLabel } from '../../hosts/index.js';
import type { IssueSummary } from '../../issues/index.js';
import { type Backlog, loadBacklog, readIssue, unresolvedPrerequisites } from '../../issues/index.js';
import type { IssueResult } from '../machine-types.js';
import { Board } from './board.js';
import type { SharedContext } from './context.js';
import { readGate } from './gate.js';
import { historyOf } from './history.js';
import { changeFinder, firstQueue, type Intake } from './intake.js';
import { issuePicker, type Sharing } from './next-issue.js';
import { endingOf, type IssueOutcome, orFailed, outcomeWithoutSteps } from './progress.js';
import { type Queue, type Scope, unworkable } from './queue.js';
import { schedule } from './schedule.js';
import { asksQuestion, stampOf } from './stamp.js';
import { takeTurn, withKeptWork } from './take-turn.js';

const WATCH_MS = 1000;

export interface Crew extends Sharing {
  readonly scope: Scope;
  readonly workers: number;
  readonly watch: boolean;
  readonly resumed: boolean;
  /** For the dry run of a run that would implement: an issue that is ready counts as landed. */
  readonly forecastsLanding: boolean;
  /** The issues whose interrupted landing has just been completed. */
  readonly landed: readonly string[];
  readonly halt: (reason: unknown) => void;
}

/** Takes each issue to its result, prerequisites first. Issues that a stop cuts short have no outcome. */
export async function runQueue(run: SharedContext, crew: Crew): Promise<Board> {
  const { project, host, agent, signal, attempts } = run;
  const board = new Board(run, await loadBacklog(project));
  const history = historyOf(run.journal.past);
  const taken = new Set([...history.values()].filter(({ spent }) => spent.seconds > 0).map(({ id }) => id));
  const intake = {
    run,
    board,
    history,
    taken,
    scope: crew.scope,
    toDone: run.until === 'done' || crew.forecastsLanding,
  };
  const queue = await firstQueue(intake, crew.landed);
  const total = queue.issues.length + queue.settled.length;
  run.onProgress({
    type: 'started',
    total,
    host: hostLabel(host),
    agent: agent && hostLabel(agent),
    resumed: crew.resumed,
  });
  admit(intake, queue);

  const pick = issuePicker(project, board, crew);
  const goesOn = (): boolean => !signal.aborted && !attempts.refusal();
  await schedule<IssueSummary>({
    workers: crew.workers,
    async next(running) {
      const issue = goesOn() ? await pick(running) : undefined;
      if (issue) board.start(issue.id);
      return issue;
    },
    work: (issue) => workOn(intake, issue, crew),
    poll: crew.watch ? watcher(intake, goesOn) : undefined,
    onError: crew.halt,
  });
  if (!run.dryRun) for (const outcome of await revoked(run, board.outcomes())) board.conclude(outcome);
  return board;
}

function admit({ board, history }: Intake, { issues, settled }: Queue): void {
  board.enqueue(issues);
  for (const outcome of settled) {
    const before = history.get(outcome.id);
    board.conclude(outcome, before?.outcome === outcome ? before.stamp : undefined);
  }
}

function watcher(intake: Intake, goesOn: () => boolean): () => Promise<boolean> {
  const { run, board } = intake;
  const findChanges = changeFinder(intake);
  let isIdle = false;
  return async () => {
    await run.project.clock.sleep(WATCH_MS, run.signal).catch(() => undefined);
    if (!goesOn()) return false;
    const queue = await findChanges();
    const ids = [...queue.issues, ...queue.settled].map(({ id }) => id);
    if (ids.length > 0) {
      run.onProgress({ type: 'queued', ids, total: new Set([...board.ids(), ...ids]).size });
      admit(intake, queue);
      isIdle = false;
    } else if (!isIdle && board.remaining().length === 0) {
      run.onProgress({ type: 'idle' });
      isIdle = true;
    }
    return true;
  };
}

async function workOn({ run, board, history, toDone }: Intake, issue: IssueSummary, crew: Crew): Promise<void> {
  const { project } = run;
  const { backlog } = board;
  // The journal's past is that of an earlier process, and holds only for an issue's first turn in this one.
  const isAgain = board.hasConcluded(issue.id);
  const journal = isAgain ? { ...run.journal, past: [] } : run.journal;
  const secondsUsed = isAgain ? 0 : (history.get(issue.id)?.secondsUnderWay ?? 0);
  const reached =
    heldBack(board, issue, toDone) ??
    (await orFailed(issue, async () => unworkable(await readIssue(project, issue.id)))) ??
    (await takeTurn({ ...run, journal }, issue, { backlog, secondsUsed }));
  if (!reached) return;

  const outcome =
    (run.until === 'done' && (await orFailed(issue, async () => withKeptWork(project, reached)))) || reached;
  if (outcome.result === 'done') await board.reload();
  if (outcome.result === 'ready' && crew.forecastsLanding) board.backlog = withDone(board.backlog, issue.id);
  const stamp = await stampOf(project, backlog, issue, outcome);
  const isStale = run.signal.aborted || (crew.watch && (await isAnsweredAlready(run, outcome)));
  board.conclude(outcome, isStale ? undefined : stamp);
}

const BECAUSE: Readonly<Record<IssueResult, string>> = {
  waiting: 'waits for a decision',
  failed: 'failed',
  not_ready: 'is not ready',
  blocked: 'is blocked',
  ready: 'has not landed',
  done: 'is not merged yet',
};

/** No work is spent on an issue that an answer may yet change, or that cannot land in this run. */
function heldBack(board: Board, issue: IssueSummary, lands: boolean): IssueOutcome | undefined {
  // It grows while it is walked, so that a blocked prerequisite leads on to what blocks it.
  const above = new Set(unresolvedPrerequisites(board.backlog, issue.id));
  let cause: IssueOutcome | undefined;
  for (const id of above) {
    const outcome = board.outcomeOf(id);
    if (outcome?.result === 'blocked') for (const next of unresolvedPrerequisites(board.backlog, id)) above.add(next);
    if (outcome?.result === 'waiting' || (lands && (cause?.result ?? 'blocked') === 'blocked'))
      cause = outcome ?? cause;
    if (cause?.result === 'waiting') break;
  }
  if (!cause) return undefined;
  const isObstructed = cause.result === 'waiting' && cause.branch !== undefined && !asksQuestion(cause);
  const because = isObstructed ? 'waits to land' : BECAUSE[cause.result];
  return outcomeWithoutSteps(issue, 'blocked', `It depends on ${cause.id}, which ${because}.`);
}

/** A quick answer can come between the gate's reading and the stamp, where no later look would see a change. */
async function isAnsweredAlready({ project }: SharedContext, outcome: IssueOutcome): Promise<boolean> {
  if (outcome.result !== 'waiting' || !asksQuestion(outcome)) return false;
  const issue = await readIssue(project, outcome.id).catch(() => undefined);
  return issue?.decisionNeeded === false;
}

function withDone(backlog: Backlog, id: string): Backlog {
  return {
    ...backlog,
    issues: backlog.issues.map((issue) => (issue.id === id ? { ...issue, status: 'done' } : issue)),
  };
}

/** A person may have flagged, blocked or coupled an issue after it passed the gate, while the run was busy with others. */
async function revoked({ project }: SharedContext, outcomes: readonly IssueOutcome[]): Promise<IssueOutcome[]> {
  const backlog = await loadBacklog(project);
  const changed: IssueOutcome[] = [];
  for (const outcome of outcomes.filter(({ result }) => result === 'ready')) {
    const now = await orFailed(outcome, async () => {
      const { flagSet, held, hardGaps, reason } = await readGate(project, backlog, outcome.id);
      if (flagSet || held) return { ...outcome, ...endingOf(flagSet ? 'waiting' : 'blocked', reason, []) };
      return hardGaps.length > 0 ? { ...outcome, ...endingOf('not_ready', reason, hardGaps) } : undefined;
    });
    if (now) changed.push(now);
  }
  return changed;
}
