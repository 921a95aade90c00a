import type { Entry } from '../formats/generated/entry.js';

export type { Actor, Entry, EntryOption } from '../formats/generated/entry.js';

export type EntryType = Entry['type'];
export type Status = NonNullable<Entry['status']>;

export const ENTRY_TYPES: readonly EntryType[] = ['rule', 'decision', 'exception', 'coupling'];
export const ENFORCEMENTS: readonly NonNullable<Entry['enforcement']>[] = ['advisory', 'required'];
export const STATUSES: readonly Status[] = ['proposed', 'active', 'superseded', 'deprecated', 'dismissed'];

/** The entry in one phrase: what it demands, chose, lifts or ties together. */
export function summarizeEntry(entry: Entry): string {
  if (entry.type === 'exception') return entry.title || `Exception to ${entry.rule_ref}`;
  if (entry.type === 'coupling') {
    return entry.title || `When ${entry.if_changed} changes, check ${entry.then_check?.join(', ')}`;
  }
  return entry.rule || entry.title || '';
}

/** A host's choice stays provisional until a person confirms it. It binds all the same. */
export function isProvisional(entry: Entry): boolean {
  return entry.decided_by?.kind === 'host' && entry.confirmed_by === undefined;
}

/** A time of the log in milliseconds, or NaN when it is empty. One without a zone is UTC. */
export function parseTime(time: string): number {
  const [, date, clock = '00:00', hours = '+00', minutes = '00'] =
    /^([\d-]{10})(?:[T ]([\d:.]+) ?(?:Z|([+-]\d\d):?(\d\d)?)?)?$/i.exec(time) ?? [];
  return date === undefined ? Number.NaN : Date.parse(`${date}T${clock}${hours}:${minutes}`);
}

/** Whatever its status: whether it binds is a question of its own. */
export function isRequiredRule({ type, enforcement }: Pick<Entry, 'type' | 'enforcement'>): boolean {
  return type === 'rule' && enforcement === 'required';
}
