import { headingText } from '../../formats/anchors.js';
import { isMarkdown } from '../../formats/file-kinds.js';
import type { Evidence } from '../../formats/generated/entry.js';
import { type Passage, passageHash, splitPassages } from '../../formats/passages.js';
import { splitWords } from '../../formats/quotes.js';
import { oneLine } from '../../formats/text.js';
import { cutAtWord, splitSentences } from '../../formats/words/sentences.js';
import { shareIn } from '../../formats/words/terms.js';
import type { Candidate } from '../candidate.js';

const QUOTE_CHARACTERS = 400;
// A decision may run over many passages, and is cited where it starts.
const OPENING_WORDS = 30;
const LIST_ITEM = /\n(?=[ \t]*(?:[-+]|\d+[.)]) |\* )/;
const DECIDING_HEADING = /decision|outcome|resolution/i;

/** Where in its span a candidate is stated, with the source's own words. */
export function cite(candidate: Candidate): Evidence {
  const { source, key, span, quotes, title } = candidate;
  const reason = quotes?.rationale || candidate.rationale;
  const claim = quotes?.decision || candidate.decision || reason || title;
  // Nothing of a conversation is kept but what was distilled from it.
  const passage = source === 'session' ? { text: claim, headings: [] } : bestPassage(candidate, claim, reason);
  const heading = headingText(passage.headings.length > 0 ? passage.headings : (span.heading ?? []));
  return {
    source,
    key,
    ...(span.path && { path: span.path }),
    ...(span.commit && { commit: span.commit }),
    ...(heading && { heading }),
    ...(passage.text.trim() && { hash: passageHash(passage.text), quote: excerpt(passage.text, claim, reason) }),
  };
}

function bestPassage({ span, source }: Candidate, claim: string, reason: string): Pick<Passage, 'text' | 'headings'> {
  // In code, a line that opens with # is a comment.
  const passages =
    span.path && isMarkdown(span.path) && source !== 'inline_marker'
      ? splitPassages(span.text, 1)
      : span.text.split(/\n\s*\n/).map((text) => ({ text, headings: [] }));
  const [claimed, reasoned] = [opening(claim), opening(reason)];
  const best = findBestIndex<Pick<Passage, 'text' | 'headings'>>(passages, ({ text, headings }) => {
    const words = new Set(splitWords(text));
    const share = shareIn(claimed, words);
    const bonus = share > 0 && DECIDING_HEADING.test(headings.at(-1) ?? '') ? 0.5 : 0;
    return 2 * share + 0.4 * shareIn(reasoned, words) + bonus;
  });
  return passages[best] ?? { text: span.text, headings: [] };
}

/** The sentence that states the claim, with its neighbour when that gives the reason. Edits to the rest do not matter. */
function excerpt(passage: string, claim: string, reason: string): string {
  const sentences = passage.split(LIST_ITEM).flatMap((item) => splitSentences(oneLine(item)));
  const findSentence = (text: string): number => {
    const wanted = opening(text);
    return findBestIndex(sentences, (sentence) => shareIn(wanted, new Set(splitWords(sentence))));
  };
  const at = Math.max(0, findSentence(claim));
  const why = findSentence(reason);
  const other = why >= 0 && Math.abs(why - at) === 1 ? why : at;
  const both = sentences.slice(Math.min(at, other), Math.max(at, other) + 1).join(' ');
  return cutAtWord(both.length <= QUOTE_CHARACTERS ? both : (sentences[at] ?? ''), QUOTE_CHARACTERS);
}

function opening(text: string): Set<string> {
  return new Set(splitWords(text).slice(0, OPENING_WORDS));
}

/** The position of the first item with the highest score above zero, else -1. */
function findBestIndex<T>(items: readonly T[], scoreOf: (item: T) => number): number {
  let [best, highest] = [-1, 0];
  for (const [index, item] of items.entries()) {
    const score = scoreOf(item);
    if (score > highest) [best, highest] = [index, score];
  }
  return best;
}
