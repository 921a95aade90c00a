import type { Log } from '../decisions/index.js';
import {
  type Entry,
  type EntryType,
  getStatus,
  isProvisional,
  type Status,
  summarizeEntry,
} from '../decisions/index.js';

/** Enough of an entry to name it in a report. */
export interface Brief {
  readonly id: string;
  readonly type: EntryType;
  /** The effective status. Only `active` binds. */
  readonly status: Status;
  readonly provisional?: true;
  readonly timestamp: string;
  readonly statement: string;
}

export function briefOf(log: Log, entry: Entry): Brief {
  const { id, type, timestamp } = entry;
  const provisional = isProvisional(entry) && { provisional: true as const };
  return { id, type, status: getStatus(log, entry), ...provisional, timestamp, statement: summarizeEntry(entry) };
}
