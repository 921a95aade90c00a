import { LIMITS } from '../../base/limits.js';
import type { Entry } from '../../decisions/index.js';
import { oneLine } from '../../formats/text.js';
import type { Candidate } from './candidate.js';
import { forbids } from './candidate.js';

export interface Dropped {
  readonly rule: string;
  readonly reason: 'unquoted' | 'low_confidence' | 'duplicate' | 'empty' | 'too_long' | 'too_many';
  /** The entry that it repeats. Absent when it repeats another rule of the same issue. */
  readonly duplicate_of?: string;
}

interface Sieve {
  /** The issue's text. */
  readonly body: string;
  readonly minConfidence: number;
  /** Retired entries count too, so that what a person has dismissed does not come back. */
  readonly entries: readonly Entry[];
}

const DUPLICATE_SHARE = 0.6;
// A word or two can be found in any issue.
const SHORTEST_QUOTE = 12;

/** Parts what a host found into the rules to add and the rest. Of two that are alike, the surer stays. */
export function filterCandidates(
  candidates: readonly Candidate[],
  sieve: Sieve,
): { kept: Candidate[]; dropped: Dropped[] } {
  const source = wording(sieve.body);
  const known: { id?: string; tokens: Set<string>; isBan: boolean }[] = sieve.entries
    .filter(({ type, rule }) => rule && (type === 'rule' || type === 'decision'))
    .map(({ id, rule = '' }) => ({ id, tokens: significantTokens(rule), isBan: forbids(rule) }));
  const kept: Candidate[] = [];
  const dropped: Dropped[] = [];
  for (const raw of candidates.toSorted((one, other) => other.confidence - one.confidence)) {
    const candidate = { ...raw, rule: oneLine(raw.rule), rationale: oneLine(raw.rationale), quote: oneLine(raw.quote) };
    const { rule } = candidate;
    const fault = findFault(candidate, source, sieve.minConfidence);
    const tokens = significantTokens(rule);
    const isBan = forbids(rule);
    // A rule's opposite has its words, and is news.
    const twin = known.find((other) => other.isBan === isBan && wordShare(tokens, other.tokens) >= DUPLICATE_SHARE);
    if (fault) dropped.push({ rule, reason: fault });
    else if (twin) dropped.push({ rule, reason: 'duplicate', duplicate_of: twin.id });
    else if (kept.length === LIMITS.rulesPerIssue) dropped.push({ rule, reason: 'too_many' });
    else {
      kept.push(candidate);
      known.push({ tokens, isBan });
    }
  }
  return { kept, dropped };
}

function findFault(
  { rule, quote, confidence }: Candidate,
  source: string,
  least: number,
): Dropped['reason'] | undefined {
  if (!/\p{L}/u.test(rule)) return 'empty';
  // Cutting it short could drop an "unless".
  if (rule.length > LIMITS.ruleCharacters) return 'too_long';
  const quoted = wording(quote).replace(/^[\s.…]+|[\s.…]+$/g, '');
  if (quoted.length < SHORTEST_QUOTE || !source.includes(quoted)) return 'unquoted';
  return confidence < least ? 'low_confidence' : undefined;
}

/** The text without what copying changes: wrapping, letter case, Markdown marks, and the shape of quotes and dashes. */
function wording(text: string): string {
  const bare = text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/^[ \t>]+/gm, '')
    .replace(/[*_`\\"'‘’“”]/g, '')
    .replace(/[‐-―]/g, '-');
  return oneLine(bare);
}

/** The distinct words of four letters or more, or all of them where there is no such word. */
function significantTokens(text: string): Set<string> {
  const folded = text.normalize('NFKC').toLowerCase();
  return new Set(folded.match(/[\p{L}\p{M}]{4,}/gu) ?? folded.match(/[\p{L}\p{N}]+/gu));
}

function wordShare(tokens: ReadonlySet<string>, other: ReadonlySet<string>): number {
  return [...tokens].filter((token) => other.has(token)).length / tokens.size;
}
