import { type Entry, parseTime } from '../../decisions/index.js';

type Result = NonNullable<Entry['outcome']>['result'];

export interface OutcomeRow extends Record<Result, number> {
  readonly name: string;
  /** Decisions with no outcome yet. */
  pending: number;
}

const DUE_DAYS = 30;
const DAY_MS = 24 * 60 * 60 * 1000;

/** The age in days of a decision that has had time to show its result and has none recorded; otherwise undefined. */
export function daysDue({ type, outcome, timestamp }: Entry, now: Date): number | undefined {
  const days = Math.floor((now.getTime() - parseTime(timestamp)) / DAY_MS);
  return type === 'decision' && !outcome && days >= DUE_DAYS ? days : undefined;
}

/** One row for each name, those with the most outcomes first. A decision keeps its outcome when it becomes a rule. */
export function tallyOutcomes(entries: readonly Entry[], nameOf: (entry: Entry) => string): OutcomeRow[] {
  const rows = new Map<string, OutcomeRow>();
  for (const entry of entries.filter(({ type, outcome }) => type === 'decision' || outcome)) {
    const name = nameOf(entry);
    const row = rows.get(name) ?? { name, worked: 0, mixed: 0, did_not_work: 0, reversed: 0, pending: 0 };
    row[entry.outcome?.result ?? 'pending']++;
    rows.set(name, row);
  }
  const measured = (row: OutcomeRow): number => row.worked + row.mixed + row.did_not_work + row.reversed;
  return [...rows.values()].sort((one, other) => measured(other) - measured(one) || (one.name < other.name ? -1 : 1));
}

export function nameDecider({ decided_by: by }: Entry): string {
  if (!by) return '(not recorded)';
  return by.kind === 'person' ? (by.name ?? 'a person') : [by.host ?? 'a host', by.model].filter(Boolean).join('/');
}
