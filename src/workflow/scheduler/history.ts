// What a run's journal says of it so far.
import type { JournalRecord } from '../../engine/index.js';
import type { Usage } from '../../hosts/index.js';
import type { IssueOutcome } from './outcome.js';

export interface Spent extends Usage {
  readonly attempts: number;
  /** Of work. Waits for a rate limit and landing are left out. */
  readonly seconds: number;
}

export interface IssueHistory {
  readonly id: string;
  /** `queued`, the step that it is in, or its result. */
  state: string;
  /** When a step that was rate limited goes on. */
  wakeAt?: string;
  outcome?: IssueOutcome;
  /** What the outcome rests on. It is absent where the run's end, and not the issue, may have caused that. */
  stamp?: string;
  spent: Spent;
  /** The part of `spent.seconds` that came after its last result. */
  secondsUnderWay: number;
}

const NOTHING: Spent = { requests: 0, input_tokens: 0, output_tokens: 0, cost_usd: 0, attempts: 0, seconds: 0 };

/** Each issue of the run, in the order in which it was first met. */
export function readHistory(records: readonly JournalRecord[]): Map<string, IssueHistory> {
  const issues = new Map<string, IssueHistory>();
  const of = (id: string): IssueHistory => {
    const issue = issues.get(id) ?? { id, state: 'queued', spent: NOTHING, secondsUnderWay: 0 };
    issues.set(id, issue);
    return issue;
  };
  const moveTo = (id: string, state: string, more: Partial<IssueHistory> = {}): void => {
    Object.assign(of(id), { state, wakeAt: undefined, outcome: undefined, stamp: undefined }, more);
  };
  for (const record of records) {
    if (record.type === 'start' || record.type === 'resume') for (const id of record.queue ?? []) of(id);
    else if (record.type === 'queue') {
      for (const id of record.queue) if (of(id).outcome) moveTo(id, 'queued');
    } else if (record.type === 'begin') moveTo(record.key, record.to);
    else if (record.type === 'step') moveTo(record.key, record.to, { wakeAt: record.event.wakeAt });
    else if (record.type === 'spend') {
      const issue = of(record.key);
      issue.spent = plus(issue.spent, record.amounts);
      issue.secondsUnderWay += record.amounts.seconds ?? 0;
    } else if (record.type === 'result') {
      const { stamp, ...output } = record.output as Pick<IssueOutcome, 'result' | 'reason'> & { stamp?: string };
      // Older journals hold only the result and its reason.
      const outcome = { id: record.key, title: '', headline: output.reason, gaps: [], questions: [], ...output };
      moveTo(record.key, outcome.result, { outcome, stamp, secondsUnderWay: 0 });
    }
  }
  return issues;
}

export function sumSpending(records: readonly JournalRecord[]): Spent {
  return records.reduce((sum, record) => (record.type === 'spend' ? plus(sum, record.amounts) : sum), NOTHING);
}

/** How long the run has been live: the time between a stop and its resume is left out. */
export function secondsLive(records: readonly JournalRecord[]): number {
  return records.reduce((sum, { type, at }, index) => {
    const before = records[index - 1];
    return before && type !== 'resume' ? sum + Math.max(0, Date.parse(at) - Date.parse(before.at)) / 1000 : sum;
  }, 0);
}

function plus(spent: Spent, amounts: Readonly<Record<string, number | undefined>>): Spent {
  const sums = Object.entries(spent).map(([name, amount]) => [name, amount + (amounts[name] ?? 0)]);
  return Object.fromEntries(sums);
}
