import type { JournalRecord } from '../../engine/index.js';
import { idKey, readIssue, readSummary } from '../../issues/index.js';
import type { Project } from '../../project/project.js';
import { readHistory, type Spent, sumSpending } from '../../workflow/index.js';
import { buildCard, type Card, type Trace } from './board.js';
import { browseEntries, type EntryRow } from './entries.js';
import { keptRuns } from './runs.js';

export interface TimelineEvent {
  readonly at: string;
  readonly run: number | null;
  readonly kind: 'begin' | 'step' | 'result';
  /** The state whose step ended; null unless the kind is `step`. */
  readonly from: string | null;
  readonly to: string;
  /** The machine's event, such as `SCORED`. */
  readonly event: string | null;
  readonly reason: string | null;
  /** How long the step took. */
  readonly seconds: number | null;
}

export interface IssueTimeline {
  readonly issue: Card;
  readonly summary: string | null;
  /** Oldest first, over all runs whose journals are kept. */
  readonly events: TimelineEvent[];
  /** The log's entries about it. */
  readonly decisions: EntryRow[];
  readonly spent: Spent;
}

/** Everything that has happened to one issue. */
export async function issueTimeline(project: Project, { id }: { readonly id: string }): Promise<IssueTimeline> {
  const issue = await readIssue(project, id);
  const isIt = (key: string): boolean => idKey(key) === idKey(issue.id);
  const own = (records: readonly JournalRecord[]) =>
    records.filter((record) => 'key' in record && isIt(record.key ?? ''));
  const runs = [...keptRuns(project)];
  const [trace] = runs.flatMap(({ run, state, records }): Trace[] =>
    [...readHistory(records).values()]
      .filter((history) => isIt(history.id) && (state === 'running' || history.state !== 'queued'))
      .map((history) => ({ ...history, run, live: state === 'running' })),
  );
  return {
    issue: buildCard(issue, trace),
    summary: readSummary(issue.text),
    events: runs.toReversed().flatMap(({ run, records }) => listEvents(run, records, isIt)),
    decisions: (await browseEntries(project, { issue: issue.id })).entries,
    spent: sumSpending(runs.flatMap(({ records }) => own(records))),
  };
}

function listEvents(
  run: number | null,
  records: readonly JournalRecord[],
  isIt: (key: string) => boolean,
): TimelineEvent[] {
  const events: TimelineEvent[] = [];
  let since = 0;
  for (const record of records) {
    const { at } = record;
    const blank = { at, run, from: null, event: null, reason: null, seconds: null };
    if (record.type === 'begin' && isIt(record.key)) events.push({ ...blank, kind: 'begin', to: record.to });
    else if (record.type === 'step' && isIt(record.key)) {
      const { from, to, event } = record;
      const seconds = Math.max(0, Date.parse(at) - since) / 1000;
      events.push({ ...blank, kind: 'step', from, to, event: event.type, reason: asText(event.reason), seconds });
    } else if (record.type === 'result' && isIt(record.key)) {
      events.push({ ...blank, kind: 'result', to: String(record.output.result), reason: asText(record.output.reason) });
    } else if (record.type !== 'resume') continue;
    // A resume counts too: the time for which a run lay stopped is no part of a step.
    since = Date.parse(at);
  }
  return events;
}

function asText(value: unknown): string | null {
  return typeof value === 'string' && value !== '' ? value : null;
}
