import type { Evidence } from '../../formats/generated/entry.js';
import { oneLine } from '../../formats/text.js';
import { cutAtWord } from '../../formats/words/sentences.js';
import type { Candidate, QuotedField } from '../candidate.js';
import { cite } from './cite.js';
import { confidenceOf } from './confidence.js';
import { bestVerdict, judgeAgainst, type Verdict } from './verdict.js';

/** A candidate of which only what its source backs is left. */
export interface Gated extends Candidate {
  /** Its own row first. Merging adds those of its duplicates. */
  readonly evidence: readonly Evidence[];
  readonly confidence: number;
}

const FIELDS: readonly QuotedField[] = ['title', 'decision', 'rationale', 'context', 'consequences', 'alternatives'];
const TITLE_CHARACTERS = 80;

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
  return { ...candidate, evidence: [row], confidence: confidenceOf([row]) };
}
