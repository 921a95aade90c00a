import { truncated } from '../../base/wording.js';
import { type Entry, isProvisional, isRequiredRule, summarizeEntry } from '../../decisions/index.js';
import { codeSpan } from '../../formats/markdown-text.js';
import { oneLine } from '../../formats/text.js';
import type { Ranked, Reason } from './relevance.js';

export interface ContextItem {
  readonly id: string;
  readonly type: Entry['type'];
  readonly statement: string;
  readonly required: boolean;
  readonly provisional: boolean;
  /** Of an exception. */
  readonly expires?: string;
  readonly score: number;
  readonly reasons: readonly Reason[];
}

export interface Digest {
  /** Required rules, then the rest by score. */
  readonly items: ContextItem[];
  /** What a person or an agent reads. Empty when there are no items. */
  readonly text: string;
  /** An estimate for `text`. It passes the budget only when the required rules alone do. */
  readonly tokens: number;
  readonly budget: number;
  /** The ids of relevant entries for which there was no room. */
  readonly omitted: string[];
}

const DEFAULT_BUDGET = 400;
const MOST_ITEMS = 6;
const [STATEMENT, RATIONALE, PATHS] = [200, 120, 3];
const HEADING = "Records from this project's decisions log that bear on the work (`tiebreak decisions show ID`):";

/** Fits ranked entries into a budget of tokens. Required rules are never cut or left out. */
export function digestOf(ranked: readonly Ranked[], budget = DEFAULT_BUDGET): Digest {
  const lines = new Map<Ranked, string>();
  const textOf = (all: readonly string[]): string => (all.length === 0 ? '' : [HEADING, ...all].join('\n'));
  for (const one of ranked) if (isRequiredRule(one.entry)) lines.set(one, lineOf(one.entry));
  let room = budget - tokensIn([HEADING, ...lines.values()].join('\n'));
  let places = Math.max(MOST_ITEMS, Math.floor((MOST_ITEMS * budget) / DEFAULT_BUDGET));
  for (const one of ranked) {
    if (lines.has(one) || places === 0) continue;
    const line = [lineOf(one.entry, true), lineOf(one.entry)].find((form) => tokensIn(`\n${form}`) <= room);
    if (line === undefined) continue;
    lines.set(one, line);
    room -= tokensIn(`\n${line}`);
    places -= 1;
  }
  const text = textOf([...lines.values()]);
  const omitted = ranked.filter((one) => !lines.has(one)).map(({ entry }) => entry.id);
  return { items: [...lines.keys()].map(itemOf), text, tokens: tokensIn(text), budget, omitted };
}

/** Four bytes to a token, which also allows for scripts that take more tokens than English. */
function tokensIn(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / 4);
}

function itemOf({ entry, score, reasons }: Ranked): ContextItem {
  const { id, type, expires } = entry;
  const flags = { required: isRequiredRule(entry), provisional: isProvisional(entry), ...(expires && { expires }) };
  return { id, type, statement: summarizeEntry(entry), ...flags, score: Math.round(score * 100) / 100, reasons };
}

function lineOf(entry: Entry, withRationale = false): string {
  const isRequired = isRequiredRule(entry);
  const kind = `${isRequired ? 'required ' : ''}${isProvisional(entry) ? 'provisional ' : ''}${entry.type}`;
  const statement = isRequired ? oneLine(summarizeEntry(entry)) : cut(summarizeEntry(entry), STATEMENT);
  const why = withRationale && entry.rationale ? ` Why: ${cut(entry.rationale, RATIONALE)}` : '';
  return `- [${oneLine(entry.id)}] ${kind}${scopeOf(entry)}: ${statement.replace(/(?<![.?!…])$/, '.')}${why}`;
}

function scopeOf(entry: Entry): string {
  const { type, check, files = [], if_changed, then_check = [], title, tier } = entry;
  if (type === 'exception') return reachOf(entry);
  // A coupling's title stands in place of the files that it ties together.
  if (type === 'coupling') {
    const ties = title && if_changed ? [`${codeSpan(if_changed)} needs ${some(then_check)}`] : [];
    return ` (${[tier ?? 'soft', ...ties].join('; ')})`;
  }
  const paths = check?.paths?.length ? check.paths : files;
  return type === 'rule' && paths.length > 0 ? ` for ${some(paths)}` : '';
}

function reachOf({ title, rule_ref = '', paths = [], issue, expires }: Entry): string {
  // Without a title, the statement names the rule.
  const parts = [
    title && `to ${rule_ref}`,
    paths.length > 0 && `for ${some(paths)}`,
    issue && `in ${issue}`,
    expires && `until ${expires}`,
  ];
  return ` ${oneLine(parts.filter(Boolean).join(' '))}`;
}

function some(paths: readonly string[]): string {
  return `${paths.slice(0, PATHS).map(codeSpan).join(', ')}${paths.length > PATHS ? ' and more' : ''}`;
}

function cut(text: string, length: number): string {
  return truncated(oneLine(text.slice(0, length * 8)), length);
}
