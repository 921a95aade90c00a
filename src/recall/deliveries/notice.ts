import { truncated } from '../../base/wording.js';
import { type Entry, isProvisional, parseTime, summarizeEntry } from '../../decisions/index.js';
import { shellLine } from '../../formats/shell.js';
import { oneLine } from '../../formats/text.js';
import type { Governing } from '../governing.js';

/** An entry, and the edited file that it governs. */
export interface Notice extends Governing {
  readonly path: string;
}

const [STATEMENT_CHARACTERS, REASON_CHARACTERS] = [240, 160];

/** One line. The entry's words are quoted as JSON, so that they cannot pass for ours. */
export function noticeLine({ entry, path }: Notice): string {
  const reason = entry.rationale.trim() === '' ? '' : ` Why: ${quoted(entry.rationale, REASON_CHARACTERS)}`;
  // A coupling's title would hide which files it asks for.
  const statement = summarizeEntry(entry.type === 'coupling' ? { ...entry, title: undefined } : entry);
  const subject = `${oneLine(path)} is under ${describeKind(entry)} ${oneLine(entry.id)}`;
  return `Tiebreak: ${subject}: ${quoted(statement, STATEMENT_CHARACTERS)}${reason}`;
}

export function moreLine(left: readonly Notice[]): string[] {
  const [first] = left;
  return first ? [`Tiebreak: ${left.length} more; see ${oneLine(shellLine(['tiebreak', 'why', first.path]))}`] : [];
}

/** What can block comes first; then the entry that names this very file; then the newer. */
export function byWeight(one: Notice, other: Notice): number {
  const isExact = ({ pattern, path }: Notice): number => Number(pattern === path);
  const getTime = ({ entry }: Notice): number => parseTime(entry.timestamp) || 0;
  return noticeRank(one) - noticeRank(other) || isExact(other) - isExact(one) || getTime(other) - getTime(one);
}

function noticeRank({ entry: { type, enforcement, tier }, via }: Notice): number {
  if (via === 'evidence') return 3;
  if (type === 'rule' ? enforcement === 'required' : type === 'coupling' && tier === 'hard') return 0;
  return type === 'decision' ? 2 : 1;
}

function describeKind(entry: Entry): string {
  const { type, enforcement = 'advisory', tier = 'soft' } = entry;
  const strength = { rule: `${enforcement} `, coupling: `${tier} `, decision: '', exception: '' }[type];
  return `${isProvisional(entry) ? 'provisional ' : ''}${strength}${type}`;
}

function quoted(text: string, length: number): string {
  return JSON.stringify(truncated(oneLine(text.slice(0, length * 8)), length));
}
