import type { Evidence } from '../../formats/generated/entry.js';
import { normalizeWording, splitWords } from '../../formats/quotes.js';
import { oneLine } from '../../formats/text.js';
import { cutAtWord } from '../../formats/words/sentences.js';
import { shareIn } from '../../formats/words/terms.js';
import { type Candidate, type QuotedField, SOURCE_RANKS } from '../candidate.js';
import { cite } from './cite.js';

/** A candidate of which only what its source backs is left. */
export interface Gated extends Candidate {
  /** Its own row first. Merging adds those of its duplicates. */
  readonly evidence: readonly Evidence[];
  readonly confidence: number;
}

const FIELDS: readonly QuotedField[] = ['title', 'decision', 'rationale', 'context', 'consequences', 'alternatives'];
const TITLE_CHARACTERS = 80;

/** Best first. */
const VERDICTS = ['exact', 'fuzzy', 'unverified'] as const;
type Verdict = (typeof VERDICTS)[number];

const FUZZY_SHARE = 0.6;
const LINK_TARGET = /\]\([^()\s]*\)|\]\[[^[\]\n]*\]/g;
const NEGATION = /\b(?:not?|never|cannot|nor|without|avoid\w*|instead of|rather than|reject\w*)\b|n['’]t\b/i;

const TOP_RANK = 9;
const RANKS: ReadonlyMap<string | undefined, number> = new Map([...Object.entries(SOURCE_RANKS), ['cli', TOP_RANK]]);
const VERDICT_FACTORS = { exact: 1, fuzzy: 0.85, unverified: 0.6 };
const LONE_COMMENT_FACTOR = 0.85;

/** Checks each field against the candidate's own span, and clears what fails. Undefined when too little is left. */
export function gate(candidate: Candidate): Gated | undefined {
  const { span, source } = candidate;
  if (span.text.trim() === '') return candidate.decision.trim() ? withRow(candidate, 'unverified', {}) : undefined;

  const judge = judgeAgainst(span.text);
  const kept: Partial<Record<QuotedField, string>> = {};
  const quotes: Partial<Record<QuotedField, string>> = {};
  const verdicts: Partial<Record<QuotedField, Verdict>> = {};
  for (const field of FIELDS) {
    const text = candidate[field];
    if (!text?.trim()) continue;
    const quote = candidate.quotes?.[field];
    if (quote && judge(quote) === 'exact') quotes[field] = quote;
    // A title may also come from a heading above the span, or from the file's name.
    const byPlace = field === 'title' && judgeAgainst([span.path, ...(span.heading ?? [])].join('\n'))(text);
    verdicts[field] = bestVerdict([judge(text), byPlace || undefined, quotes[field] && 'fuzzy']);
    if (verdicts[field] === 'unverified') kept[field] = '';
  }

  const quoted = quotes.decision ?? quotes.rationale;
  const body = bestVerdict([verdicts.decision, verdicts.rationale, quoted && 'exact']);
  // A title alone is no decision, except that an ADR may be written before anything is decided.
  const verdict = body === 'unverified' && source === 'adr' ? bestVerdict(Object.values(verdicts)) : body;
  if (verdict === 'unverified') return undefined;

  const cleared = { ...candidate, ...kept, quotes, ...groundedOptions(candidate, judge) };
  const title = cleared.title || cutAtWord(oneLine(cleared.decision || cleared.rationale), TITLE_CHARACTERS);
  return withRow({ ...cleared, title }, verdict, verdicts);
}

function groundedOptions({ options, selected }: Candidate, judge: (text: string) => Verdict): Partial<Candidate> {
  const grounded = options?.filter(({ title }) => judge(title) !== 'unverified');
  if (grounded?.length === options?.length) return {};
  return { options: grounded, selected: grounded?.find(({ label }) => label === selected)?.label };
}

function withRow(candidate: Candidate, verdict: Verdict, verdicts: Readonly<Record<string, Verdict>>): Gated {
  const inexact = Object.entries(verdicts).filter(([, found]) => found !== 'exact');
  const { repeats = 1 } = candidate;
  const row = {
    ...cite(candidate),
    verdict,
    ...(inexact.length > 0 && { fields: Object.fromEntries(inexact) }),
    ...(repeats > 1 && { repeats }),
  };
  return { ...candidate, evidence: [row], confidence: rateConfidence([row]) };
}

/** Reads a span once, and then says how well it backs each text. */
export function judgeAgainst(span: string): (text: string) => Verdict {
  const wordings = [...new Set([span, span.replace(LINK_TARGET, ' ')])].map(normalizeWording);
  let known: Set<string> | undefined;
  return (text) => {
    const wording = normalizeWording(text);
    if (wording === '') return 'unverified';
    if (wordings.some((whole) => whole.includes(wording))) return 'exact';
    // One added "not" leaves nearly every word in place.
    if (isNegated(text) && !isNegated(span)) return 'unverified';
    known ??= new Set(splitWords(span));
    return shareIn(new Set(splitWords(text)), known) >= FUZZY_SHARE ? 'fuzzy' : 'unverified';
  };
}

function isNegated(text: string): boolean {
  return NEGATION.test(text);
}

export function bestVerdict(verdicts: readonly (string | undefined)[]): Verdict {
  return VERDICTS.find((verdict) => verdicts.includes(verdict)) ?? 'unverified';
}

/** From 0 to 0.99: by the best source, how many kinds of source agree, and the best verdict. */
export function rateConfidence(rows: readonly Pick<Evidence, 'source' | 'verdict'>[]): number {
  const sources = [...new Set(rows.map(({ source }) => source))];
  const rank = Math.max(1, ...sources.map((source) => RANKS.get(source) ?? 1));
  const agreement = Math.min(0.12, 0.04 * Math.max(0, sources.length - 1));
  const factor = VERDICT_FACTORS[bestVerdict(rows.map(({ verdict }) => verdict))];
  const discount = sources.length === 1 && sources[0] === 'comment' ? LONE_COMMENT_FACTOR : 1;
  const confidence = (0.4 + (0.5 * rank) / TOP_RANK + agreement) * factor * discount;
  return Math.round(Math.min(0.99, confidence) * 1000) / 1000;
}
