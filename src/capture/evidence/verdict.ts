import { normalizeWording, splitWords } from '../../formats/quotes.js';
import { shareIn } from '../../formats/words/terms.js';

/** Best first. */
export const VERDICTS = ['exact', 'fuzzy', 'unverified'] as const;
export type Verdict = (typeof VERDICTS)[number];

const FUZZY_SHARE = 0.6;
const LINK_TARGET = /\]\([^()\s]*\)|\]\[[^[\]\n]*\]/g;
const NEGATION = /\b(?:not?|never|cannot|nor|without|avoid\w*|instead of|rather than|reject\w*)\b|n['’]t\b/i;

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
