import { type Entry, parseTime, readLog, summarizeEntry } from '../../decisions/index.js';
import type { JournalRecord } from '../../engine/index.js';
import { findFrontmatter } from '../../formats/frontmatter.js';
import { splitLines } from '../../formats/text.js';
import { idKey, readIssue } from '../../issues/index.js';
import type { Project } from '../../project/project.js';
import { listWorkToReview, type Spent, sumSpending, VERDICT_RUN } from '../../workflow/index.js';
import type { Attempt } from '../../workspace/index.js';
import { buildCard, type Card, readTraces } from './board.js';
import { browseEntries, type EntryRow } from './entries.js';
import { type JournalledRun, keptRuns } from './runs.js';

export interface TimelineEvent {
  readonly at: string;
  readonly run: number | null;
  /** `person` is what somebody did between or during runs. */
  readonly kind: 'begin' | 'step' | 'result' | 'person';
  /** Who, for the kind `person`. */
  readonly by?: string;
  /** The state whose step ended; null unless the kind is `step`. */
  readonly from: string | null;
  readonly to: string;
  /** The machine's event, such as `SCORED`, or a person's action, such as `answer`. */
  readonly event: string | null;
  readonly reason: string | null;
  /** How long the step took. */
  readonly seconds: number | null;
}

export interface IssueTimeline {
  readonly issue: Card;
  /** The issue's Markdown, without its frontmatter and title. */
  readonly text: string;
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
  const verdicts = [...keptRuns(project, VERDICT_RUN)];
  const trace = readTraces(runs, verdicts).get(idKey(issue.id));
  const work = (await listWorkToReview(project)).work.find((row) => isIt(row.id));
  const events = [
    ...runs.toReversed().flatMap(({ run, records }) => listEvents(run, records, isIt)),
    ...verdicts
      .toReversed()
      .flatMap(({ request, records }) => describeVerdict(request, listEvents(null, records, isIt))),
    ...(await readLog(project)).entries.filter((entry) => isIt(entry.issue ?? '')).flatMap(listPersonSteps),
  ];
  return {
    issue: buildCard(issue, trace, work),
    text: readBody(issue.text),
    events: events.sort((one, other) => (parseTime(one.at) || 0) - (parseTime(other.at) || 0)),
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
      events.push({ ...blank, kind: 'step', from, to, event: event.type, reason: describeStep(event), seconds });
    } else if (record.type === 'result' && isIt(record.key)) {
      events.push({ ...blank, kind: 'result', to: String(record.output.result), reason: asText(record.output.reason) });
    } else if (record.type !== 'resume') continue;
    // A resume counts too: the time for which a run lay stopped is no part of a step.
    since = Date.parse(at);
  }
  return events;
}

/** The answer that an entry holds, if a person gave it, and what people have done to the entry since. */
function listPersonSteps(entry: Entry): TimelineEvent[] {
  const { timestamp, decided_by, history = [], question } = entry;
  const action = !question ? 'decide' : entry.supersedes ? 'change-answer' : 'answer';
  const steps = [{ at: timestamp, by: decided_by, action, note: entry.rationale }, ...history];
  return steps
    .filter(({ by }) => by?.kind === 'person')
    .map(({ at, by, action, note }) => ({
      ...{ at, run: null, kind: 'person', by: by?.name ?? 'a person', event: action },
      ...{ from: null, to: '', seconds: null },
      reason: [entry.title || summarizeEntry(entry), note].filter(Boolean).join('\n'),
    }));
}

/** The person's verdict, then what came of it. One that was refused before its first step leaves no event. */
function describeVerdict(request: JournalledRun['request'], events: readonly TimelineEvent[]): TimelineEvent[] {
  const [first, ...rest] = events.filter(({ kind, to }) => kind !== 'begin' && to !== 'ready');
  if (!first) return [];
  const event = ['approve', 'reject', 'retry'].find((name) => name in request) ?? null;
  const by = asText(request.by) ?? 'a person';
  return [{ ...first, kind: 'person', by, event, from: null, reason: asText(request.reason), seconds: null }, ...rest];
}

function readBody(text: string): string {
  const body = splitLines(text).slice((findFrontmatter(text)?.close ?? -1) + 1);
  return body
    .filter((line) => !/^<!-- \/?tiebreak\b.*-->\s*$/.test(line))
    .join('\n')
    .replace(/^\s*# .*/, '')
    .trim();
}

/** Verify and review give findings in place of a reason. */
function describeStep(event: Readonly<Record<string, unknown>>): string | null {
  const { proof, review } = event as Pick<Attempt, 'proof' | 'review'>;
  const findings = (proof ?? review)?.findings.map(({ detail }) => detail).join('\n');
  return asText(event.reason) ?? asText(findings);
}

function asText(value: unknown): string | null {
  return typeof value === 'string' && value !== '' ? value : null;
}
