import { TiebreakError } from '../../base/errors.js';
import type { IssueResult } from '../machine-types.js';
import type { QuestionReport } from '../steps/decide/report.js';

export interface IssueOutcome {
  readonly id: string;
  readonly title: string;
  readonly result: IssueResult;
  readonly reason: string;
  /** The reason, without the gaps that follow it when the issue is not ready. */
  readonly headline: string;
  /** What hard couplings miss in its plan, and why it is under the thresholds. */
  readonly gaps: readonly string[];
  /** The questions that this run decided or left waiting. */
  readonly questions: readonly QuestionReport[];
  /** Where work that has not landed is kept. */
  readonly branch?: string;
  readonly worktree?: string;
}

export type Progress =
  | {
      readonly type: 'started';
      readonly total: number;
      readonly host: string;
      readonly agent?: string;
      readonly resumed: boolean;
    }
  /** A watching run has found new or changed issues. `total` counts all of the run's. */
  | { readonly type: 'queued'; readonly ids: readonly string[]; readonly total: number }
  /** A watching run has nothing to do for now. */
  | { readonly type: 'idle' }
  | { readonly type: 'step'; readonly id: string; readonly step: string }
  | { readonly type: 'activity'; readonly id: string; readonly activity: string }
  | { readonly type: 'paused'; readonly id: string; readonly until: string; readonly reason: string }
  | { readonly type: 'result'; readonly outcome: IssueOutcome }
  /** No issue is under way any more, however the run ended. */
  | { readonly type: 'ended' };

/** The outcome of an issue that took no step. */
export function outcomeWithoutSteps(
  { id, title }: Pick<IssueOutcome, 'id' | 'title'>,
  result: IssueResult,
  reason: string,
): IssueOutcome {
  return { id, title, ...endingOf(result, reason, []), questions: [] };
}

export function endingOf(
  result: IssueResult,
  headline: string,
  gaps: readonly string[],
): Pick<IssueOutcome, 'result' | 'reason' | 'headline' | 'gaps'> {
  return { result, reason: result === 'not_ready' ? [headline, ...gaps].join(' ') : headline, headline, gaps };
}

/** What cannot be read fails its own issue, and no other. */
export async function orFailed(
  issue: Pick<IssueOutcome, 'id' | 'title'>,
  read: () => Promise<IssueOutcome | undefined>,
): Promise<IssueOutcome | undefined> {
  try {
    return await read();
  } catch (error) {
    if (!(error instanceof TiebreakError)) throw error;
    return outcomeWithoutSteps(issue, 'failed', error.message);
  }
}
