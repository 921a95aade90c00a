import { UsageError } from '../base/errors.js';
import { field, type Input } from '../base/input.js';
import type { Log } from '../decisions/index.js';
import {
  ENFORCEMENTS,
  ENTRY_TYPES,
  type Entry,
  getStatus,
  type ListedEntry,
  parseTime,
  readLog,
  STATUSES,
  toListedEntry,
} from '../decisions/index.js';
import type { Project } from '../project/project.js';

/** An entry must pass every filter that is given. */
export const ENTRY_FILTERS = {
  type: field.oneOf(ENTRY_TYPES, 'of this type'),
  category: field.text('in this category'),
  label: field.text('with this label', { takes: 'label' }),
  noOutcome: field.boolean('decisions with no outcome recorded'),
  scope: field.text('decisions with this scope'),
  before: field.text('made before this date or time, or the start of one such as 2026-06', { takes: 'time' }),
  activeOnly: field.boolean('those that bind'),
  staleOnly: field.boolean('active entries of which half the files or more have changed since'),
  enforcement: field.oneOf(ENFORCEMENTS, 'rules and couplings at this level', { takes: 'level' }),
  archetype: field.text('couplings for this kind of change', { takes: 'name' }),
  status: field.someOf(STATUSES, 'with one of these statuses', { anyCase: true }),
  source: field.text("from this source, such as adr, or decided by: person, host, or a host's name", { takes: 'name' }),
  issue: field.text('for or from this issue, such as FEAT-007', { takes: 'id' }),
  text: field.text('with all of these words in their text', { takes: 'words' }),
};
export type EntryFilters = Input<typeof ENTRY_FILTERS>;

/** The entries of the log in its order. Status is judged on the whole log, whatever the filters leave. */
export async function listEntries(project: Project, filters: EntryFilters = {}): Promise<ListedEntry[]> {
  const log = await readLog(project);
  const tests = testsFor(log, filters);
  if (filters.staleOnly) tests.push(await isStale(project, log));
  return log.entries.filter((entry) => tests.every((test) => test(entry))).map((entry) => toListedEntry(log, entry));
}

type Test = (entry: Entry) => boolean;

function testsFor(log: Log, filters: EntryFilters): Test[] {
  const { type, category, label, noOutcome, scope, before, activeOnly, enforcement, archetype } = filters;
  const { status, source, issue, text } = filters;
  const tests: (Test | false | '' | undefined)[] = [
    type && ((entry) => entry.type === type),
    category && ((entry) => entry.category === category),
    label && ((entry) => entry.labels.includes(label)),
    noOutcome && ((entry) => entry.type === 'decision' && !entry.outcome),
    scope && ((entry) => entry.type === 'decision' && entry.scope === scope),
    before && earlierThan(before),
    activeOnly && ((entry) => getStatus(log, entry) === 'active'),
    // A decision can carry the key without being enforced.
    enforcement && ((entry) => ['rule', 'coupling'].includes(entry.type) && entry.enforcement === enforcement),
    archetype && ((entry) => entry.archetype === archetype),
    status && ((entry) => status.includes(getStatus(log, entry))),
    source && comesFrom(source.toLowerCase()),
    issue && ((entry) => [entry.issue, entry.source_issue_id].some((id) => id && issueKey(id) === issueKey(issue))),
    text && mentions(text),
  ];
  return tests.filter((test) => typeof test === 'function');
}

async function isStale(project: Project, log: Log): Promise<Test> {
  const { readHistory } = await import('./history/read-history.js');
  const { measureStaleness } = await import('./history/staleness.js');
  const history = await readHistory(project);
  if (history.note) project.warn({ message: history.note });
  return (entry) => getStatus(log, entry) === 'active' && measureStaleness(entry, history).state === 'stale';
}

function earlierThan(time: string): Test {
  // Completes a year, a month or an hour. Date.parse alone would make a date of almost anything.
  const limit = parseTime(time + '0000-01-01T00:00'.slice(time.length));
  if (Number.isNaN(limit)) {
    throw new UsageError(`${time} is not a date`, { remedy: 'Give one like 2026-06-01 or 2026-06-01T12:00:00Z.' });
  }
  return ({ timestamp }) => timestamp === '' || parseTime(timestamp) < limit;
}

function comesFrom(wanted: string): Test {
  return ({ source, decided_by: by }) => [source, by?.kind, by?.host].some((name) => name?.toLowerCase() === wanted);
}

function issueKey(id: string): string {
  return id.toUpperCase().replace(/-0+(?=\d)/, '-');
}

const TEXT_KEYS = [
  ...(['id', 'title', 'rule', 'rationale', 'context', 'consequences', 'alternatives_rejected', 'category'] as const),
  ...(['labels', 'issue', 'files', 'rule_ref', 'if_changed', 'then_check'] as const),
];

function mentions(query: string): Test {
  const fold = (text: string): string => text.normalize().toLowerCase();
  const words = fold(query).split(/\s+/);
  return (entry) => {
    const text = fold([...TEXT_KEYS.flatMap((key) => entry[key]), entry.question?.text].join('\n'));
    return words.every((word) => text.includes(word));
  };
}
