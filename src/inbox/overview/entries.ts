import { field, type Input, optional } from '../../base/input.js';
import type { Log } from '../../decisions/index.js';
import {
  type Entry,
  type EntryType,
  getStatus,
  hashEntry,
  isProvisional,
  OUTCOME_INPUT,
  parseTime,
  readLog,
  type Status,
  summarizeEntry,
} from '../../decisions/index.js';
import type { Project } from '../../project/project.js';
import {
  ENTRY_FILTERS,
  listEntries,
  measureStaleness,
  readHistory,
  type ShownEntry,
  type Staleness,
  showEntry,
} from '../../recall/index.js';

export const BROWSE_INPUT = {
  ...ENTRY_FILTERS,
  provisional: field.boolean('chosen by a host, and not confirmed'),
  outcome: optional(OUTCOME_INPUT.result),
  offset: field.integer('how many to skip'),
  limit: field.integer('at most this many; 100 by default'),
};
export type BrowseInput = Input<typeof BROWSE_INPUT>;

export interface EntryRow
  extends Pick<Entry, 'id' | 'type' | 'timestamp' | 'category' | 'labels' | 'rationale' | 'issue'>,
    Pick<Entry, 'enforcement' | 'source' | 'decided_by' | 'outcome' | 'question' | 'selected'> {
  /** Of this version, for the `seen` of a write. */
  readonly hash: string;
  readonly title: string;
  readonly statement: string;
  readonly status: Status;
  readonly provisional: boolean;
}

export interface EntryPage {
  /** Newest first. */
  readonly entries: EntryRow[];
  /** How many pass the filters. */
  readonly total: number;
  /** What the whole log holds, to choose filters from. */
  readonly facets: {
    readonly total: number;
    readonly types: Partial<Record<EntryType, number>>;
    readonly statuses: Partial<Record<Status, number>>;
    readonly categories: Record<string, number>;
  };
}

export interface EntryDetail extends ShownEntry {
  readonly statement: string;
  readonly staleness: Staleness;
}

/** A page of the log. */
export async function browseEntries(project: Project, input: BrowseInput = {}): Promise<EntryPage> {
  const { provisional, outcome, offset = 0, limit = 100, ...filters } = input;
  const log = await readLog(project);
  const found = (await listEntries(project, filters))
    .filter((entry) => (!provisional || entry.provisional) && (!outcome || entry.outcome?.result === outcome))
    .map((entry) => ({ entry, time: parseTime(entry.timestamp) || 0 }))
    .reverse()
    .sort((one, other) => other.time - one.time);
  // A listed entry has more keys than the stored one, whose version a row names.
  const stored = new Map(log.entries.map((entry) => [entry.id, entry]));
  return {
    entries: found.slice(offset, offset + limit).map(({ entry }) => entryRow(log, stored.get(entry.id) ?? entry)),
    total: found.length,
    facets: {
      total: log.entries.length,
      types: tally(log.entries.map(({ type }) => type)),
      statuses: tally(log.entries.map((entry) => getStatus(log, entry))),
      categories: tally(log.entries.flatMap(({ category }) => category || [])),
    },
  };
}

/** One entry, with how far its files have moved on since. */
export async function entryDetail(project: Project, input: { readonly id: string }): Promise<EntryDetail> {
  const entry = await showEntry(project, input);
  return { ...entry, statement: summarizeEntry(entry), staleness: measureStaleness(entry, await readHistory(project)) };
}

export function entryRow(log: Log, entry: Entry): EntryRow {
  const status = getStatus(log, entry);
  const { id, type, timestamp, category, labels, rationale, issue } = entry;
  const { enforcement, source, decided_by, outcome, question, selected } = entry;
  const statement = summarizeEntry(entry);
  return {
    ...{ id, type, status, timestamp, category, labels, rationale, issue, title: entry.title || statement, statement },
    ...{ enforcement, source, decided_by, outcome, question, selected, provisional: isProvisional(entry) },
    hash: hashEntry(entry),
  };
}

function tally(names: readonly string[]): Record<string, number> {
  const counts = new Map<string, number>();
  for (const name of names) counts.set(name, (counts.get(name) ?? 0) + 1);
  return Object.fromEntries(counts);
}
