import { TiebreakError } from '../../base/errors.js';
import type { Backlog, IssueSummary } from '../../issues/index.js';
import type { Project } from '../../project/project.js';
import { readWork, whereKept } from '../../workspace/index.js';
import { countdown } from './caps.js';
import type { SharedContext } from './context.js';
import { endingOf, type IssueOutcome, outcomeWithoutSteps, type Progress } from './progress.js';
import { runIssue } from './run-issue.js';

interface Turn {
  readonly backlog: Backlog;
  /** Of its time, before the run was resumed. */
  readonly secondsUsed: number;
}

/** Runs one issue under its own time cap. It has no outcome when the run stops, or has no attempt left for it. */
export async function takeTurn(run: SharedContext, issue: IssueSummary, turn: Turn): Promise<IssueOutcome | undefined> {
  const { project, journal, attempts } = run;
  const own = new AbortController();
  const seconds = project.config.parallel.timeout_per_issue;
  const timeUp = new TiebreakError('its time is up');
  const time = countdown(seconds - turn.secondsUsed, () => own.abort(timeUp));
  let step = '';
  let holdsAttempt = false;

  const pause = (): void => {
    const used = time.pause();
    if (used > 0) journal.append({ type: 'spend', key: issue.id, step, amounts: { seconds: used } });
  };
  const onProgress = (progress: Progress): void => {
    if (progress.type === 'paused') {
      pause();
      if (holdsAttempt) attempts.giveBack(issue.id);
      holdsAttempt = false;
    } else if (progress.type === 'step') {
      pause();
      step = progress.step;
      holdsAttempt = false;
      // Landing is mostly a queue behind other issues, and its commands have timeouts of their own.
      if (step !== 'land') time.start();
    }
    run.onProgress(progress);
  };
  const onAttempt = (id: string): void => {
    holdsAttempt = attempts.take(id);
    // Only this issue ends here: agents that are at work have been paid for, and may finish.
    if (!holdsAttempt) own.abort(attempts.refusal());
    own.signal.throwIfAborted();
  };

  try {
    const signal = AbortSignal.any([run.signal, own.signal]);
    return await runIssue({ ...run, backlog: turn.backlog, signal, onProgress, onAttempt }, issue);
  } catch (error) {
    if (run.signal.aborted) return undefined;
    if (!own.signal.aborted) throw error;
    if (own.signal.reason !== timeUp) return undefined;
    return outcomeWithoutSteps(
      issue,
      'failed',
      `It timed out in ${step}, after parallel.timeout_per_issue (${seconds} s).`,
    );
  } finally {
    pause();
  }
}

/** Says where the work of an issue that did not land is kept. */
export function withKeptWork(project: Project, outcome: IssueOutcome): IssueOutcome {
  const work = outcome.result === 'done' ? undefined : readWork(project, outcome.id);
  if (!work) return outcome;
  const { result, headline, gaps } = outcome;
  const { branch, worktree } = whereKept(project, work);
  if (result !== 'failed' || headline.includes(branch)) return { ...outcome, branch, worktree };
  const where = `Its work is on branch ${branch}${worktree ? `, in ${worktree}` : ''}.`;
  const told = `${headline}${/[.!?]$/.test(headline) ? '' : '.'} ${where}`;
  return { ...outcome, ...endingOf(result, told, gaps), branch, worktree };
}
