import {
  type Entry,
  type EntryType,
  getStatus,
  hasExpired,
  isProvisional,
  type Status,
  summarizeEntry,
  traceLineage,
} from '../../decisions/index.js';
import type { Hit, Shelf } from '../search/find.js';
import type { Quote } from '../search/grounding.js';
import type { RelatedEntry } from '../show.js';

export interface FoundEntry
  extends Pick<Entry, 'id' | 'timestamp' | 'issue' | 'enforcement' | 'decided_by' | 'expires'> {
  readonly type: EntryType;
  /** The effective status. Only an active entry binds. */
  readonly status: Status;
  readonly provisional?: true;
  readonly expired?: boolean;
  readonly statement: string;
  /** Its own text or evidence holds most of the question. */
  readonly answers: boolean;
  readonly score: number;
  readonly coverage: number;
  /** The question's words that it lacks. */
  readonly missing: string[];
  readonly quotes: Quote[];
  /** Its chain of supersession, oldest first, with the entry itself. */
  readonly lineage: RelatedEntry[];
  readonly outcome: NonNullable<Entry['outcome']> | null;
  /** It is shown because it replaced this entry. */
  readonly replaces?: string;
  /** It bears on one of the targets. */
  readonly anchored?: boolean;
  /** The root of its project, when several were searched. */
  readonly repo?: string;
}

export function foundEntry(
  { shelf: { log }, entry, status, answers, score, coverage, missing, quotes, replaces }: Hit<Shelf>,
  now: Date,
): FoundEntry {
  const { id, type, timestamp, issue, enforcement, decided_by, expires, outcome = null } = entry;
  return {
    ...{
      id,
      type,
      status,
      ...(isProvisional(entry) && { provisional: true as const }),
      statement: summarizeEntry(entry),
    },
    ...{ timestamp, issue, enforcement, decided_by, expires, outcome },
    ...{ answers, score: rounded(score), coverage: rounded(coverage), missing, quotes, replaces: replaces?.id },
    ...(type === 'exception' && { expired: hasExpired(entry, now) }),
    lineage: traceLineage(log, entry).map((other) => ({
      ...{ id: other.id, type: other.type, status: getStatus(log, other) },
      ...{ timestamp: other.timestamp, statement: summarizeEntry(other) },
    })),
  };
}

function rounded(value: number): number {
  return Math.round(value * 1000) / 1000;
}
