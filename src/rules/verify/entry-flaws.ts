import { errorMessage } from '../../base/errors.js';
import {
  conflictFlaws,
  cycleFlaws,
  type Entry,
  type Fault,
  type Flaw,
  knownKeys,
  type Log,
  listLinks,
  listUnknownChecks,
  locateFlaws,
  sealed,
} from '../../decisions/index.js';
import type { LogState } from '../log-state.js';
import { readingFaults, type Unread, unreadParts } from './unread.js';

/** Blank ids, days that do not exist, links that lead nowhere, and patterns that do not compile. */
function entryFlaws({ entries }: Log, unread: Unread): Flaw[] {
  const byId = new Map(entries.map((entry) => [entry.id, entry]));
  const flaws: Flaw[] = [];
  for (const entry of entries) {
    if (entry.id.trim() === '')
      flaws.push({ entry, kind: 'id', message: 'the id is blank', remedy: 'Give the entry one.' });
    if (entry.type === 'exception' && !entry.rule_ref) {
      const message = `entry ${entry.id}: rule_ref is empty, so the exception lifts nothing`;
      flaws.push({ entry, kind: 'link', message, remedy: 'Name the rule or coupling that it is for.' });
    }
    flaws.push(...dateFlaws(entry));
    if (entry.supersedes || entry.links || entry.rule_ref) flaws.push(...linkFlaws(entry, byId, unread));
    if (entry.check) flaws.push(...patternFlaws(entry, 'forbid'), ...patternFlaws(entry, 'require'));
  }
  return flaws;
}

/** The schema lets every month have 31 days, and Date reads February 31 as a day in March. */
function dateFlaws(entry: Entry): Flaw[] {
  const times = {
    timestamp: entry.timestamp,
    expires: entry.expires,
    'outcome.measured_at': entry.outcome?.measured_at,
  };
  return Object.entries(times).flatMap(([key, time = '']): Flaw[] => {
    const day = Number(time.slice(8, 10));
    if (!(day > 28) || new Date(time.slice(0, 10)).getUTCDate() === day) return [];
    const message = `entry ${entry.id}: ${key} ${time} is not a date`;
    return [{ entry, kind: 'date', message, remedy: 'Give a day that the month has.' }];
  });
}

/** Unknown keys are kept, so `Enforcement: required` would leave a rule advisory with no sign of it. */
export function keyFlaws({ entries }: Log): Flaw[] {
  const flaws: Flaw[] = [];
  for (const entry of entries) {
    for (const key of entry.check ? listUnknownChecks(entry) : []) {
      const message = `entry ${entry.id}: this version of Tiebreak does not know check.${key}, so it checks nothing`;
      flaws.push({ entry, kind: 'key', message, remedy: 'Correct its spelling, or upgrade Tiebreak.' });
    }
    for (const key in entry) {
      if (knownKeys.has(key)) continue;
      const meant = key.toLowerCase().replace(/[ -]/g, '_');
      if (!knownKeys.has(meant)) continue;
      const message = `entry ${entry.id}: the key ${key} has no effect`;
      flaws.push({ entry, kind: 'key', message, remedy: `Write it as ${meant}.` });
    }
  }
  return flaws;
}

function linkFlaws(entry: Entry, byId: ReadonlyMap<string, Entry>, unread: Unread): Flaw[] {
  const causes = listLinks(entry).flatMap(({ kind, target }) => {
    const linked = byId.get(target);
    if (!linked) return unread.ids.has(target) ? [] : `dangling link: ${kind} names ${target}, which is not in the log`;
    return kind === 'rule_ref' && linked.type === 'exception'
      ? `rule_ref names ${target}, which is itself an exception`
      : [];
  });
  const remedy = 'Correct the id, or bring back the entry that it means.';
  return [...new Set(causes)].map((cause) => ({ entry, kind: 'link', message: `entry ${entry.id}: ${cause}`, remedy }));
}

function patternFlaws(entry: Entry, key: 'forbid' | 'require'): Flaw[] {
  try {
    new RegExp(entry.check?.[key] ?? '');
    return [];
  } catch (error) {
    const cause = errorMessage(error).replace(/^Invalid regular expression:/, 'is an invalid pattern:');
    const message = `entry ${entry.id}: check.${key} ${cause}`;
    return [{ entry, kind: 'pattern', message, remedy: 'Write a JavaScript regular expression.' }];
  }
}

/** An entry without a seal, as little-loops writes them, has none to break. */
export function hasWrongSeal(entry: Entry): boolean {
  return entry.integrity !== undefined && sealed(entry).integrity !== entry.integrity;
}

export function acceptEditRemedy({ id }: Entry): string {
  return `Take the edit back, or record it with \`tiebreak decisions amend ${id} --accept-edit\`.`;
}

export function sealFlaws({ entries }: Log): Flaw[] {
  return entries.filter(hasWrongSeal).map((entry) => ({
    entry,
    kind: 'seal',
    message: `entry ${entry.id}: the integrity seal does not match, so it was changed without a record in its history`,
    remedy: acceptEditRemedy(entry),
  }));
}

/** The faults that a log has in itself, whatever its seals, its reference files and its past. */
export function structuralFaults(state: LogState): Fault[] {
  const { log } = state;
  const flaws = [...entryFlaws(log, unreadParts(state)), ...cycleFlaws(log), ...conflictFlaws(log)];
  const repeats = log.stored.flatMap(({ entry, path, repeated }): Fault[] => {
    if (!repeated) return [];
    const message = `entry ${entry.id}: the key ${repeated.key} is given twice, and only the last counts`;
    return [
      { level: 'error', kind: 'key', entries: [entry.id], path, line: repeated.line, message, remedy: 'Keep one.' },
    ];
  });
  return [...readingFaults(state), ...repeats, ...locateFlaws(log, flaws)];
}
