import { type Entry, summarizeEntry } from '../../../../decisions/index.js';
import { keywordsExcept, wordList } from '../../../../formats/words/terms.js';
import { affirmedClauses } from './affirmed.js';
import { contentWords } from './phrases.js';
import type { Subject } from './subject.js';

export interface Phrase {
  readonly text: string;
  /** The keywords that it affirms. */
  readonly words: ReadonlySet<string>;
  /** Those of them that are written like the name of a product: `Redis`, `SQLite`. */
  readonly products: readonly string[];
}

interface Phrases {
  readonly chosen: Phrase;
  readonly rejected: readonly Phrase[];
  /** The keywords of what was being decided. */
  readonly matter: ReadonlySet<string>;
}

const LABEL = /\b(?:option|approach) \(?(?:[A-Z]|\d{1,2})\b\)?\W{0,3}/i;
const REASON = /\s(?:[—–-]{1,2}|because|since|due to|(?:was |were )?rejected)\s.*|:\s.*/i;
const PRODUCT = /(?<=[a-z,] )[A-Z][a-z]+\b|\b[A-Z]+[a-z]*[A-Z][a-z]+\b|\b[A-Z][a-z]+[A-Z]+\b|^[A-Z][a-z]+(?= \w+$)/g;
// These fit any question, so they say nothing about one that they were not an answer to.
const GENERIC = wordList(
  'yes nothing leave status quo defer wait document current existing behavior behaviour fix change hybrid minimal rejected',
);
/** A word that more entries than this hold is the project's everyday vocabulary. */
const MOST_ENTRIES = 8;

const parsed = new WeakMap<Entry, Phrases>();
const frequencies = new WeakMap<readonly Entry[], Map<string, number>>();

/** What a decision chose and what it rejected, without labels and reasons. */
export function phrasesOf(decision: Entry): Phrases {
  const phrases = parsed.get(decision) ?? {
    chosen: phraseOf(
      summarizeEntry(decision)
        .replace(LABEL, '')
        .replace(/\s(?:because|since)\s.*/s, ''),
    ),
    rejected: rejectedBy(decision).map(phraseOf),
    matter: new Set(contentWords([decision.title, decision.rule, decision.question?.text].join(' '))),
  };
  parsed.set(decision, phrases);
  return phrases;
}

export function isTelling({ entries }: Subject['log'], word: string): boolean {
  let counts = frequencies.get(entries);
  if (!counts) {
    counts = new Map();
    for (const { rule, rationale, alternatives_rejected } of entries) {
      for (const held of contentWords([rule, rationale, alternatives_rejected].join(' ')))
        counts.set(held, (counts.get(held) ?? 0) + 1);
    }
    frequencies.set(entries, counts);
  }
  return (counts.get(word) ?? 0) <= MOST_ENTRIES;
}

function phraseOf(text: string): Phrase {
  const affirmed = affirmedClauses(text).join(', ');
  const specific = new Set(keywordsExcept(GENERIC, affirmed));
  const words = new Set(contentWords(affirmed).filter((word) => specific.has(word)));
  const products = (affirmed.replace(/`[^`]*`/g, '').match(PRODUCT) ?? []).flatMap(contentWords);
  return { text, words, products: products.filter((word) => words.has(word)) };
}

function rejectedBy({ options = [], selected, alternatives_rejected: listed = '' }: Entry): string[] {
  const losers = selected === undefined ? [] : options.filter(({ label }) => label !== selected);
  if (losers.length > 0) return losers.map(({ title }) => title);
  return listed
    .slice(0, 10_000)
    .replace(new RegExp(`${LABEL.source}\\(([^()]{1,200})\\)`, 'gi'), ';$1 — ')
    .replace(/ \([^()]{0,300}\)/g, '')
    .split(new RegExp(`[;\\n]|\\. |${LABEL.source}`, 'i'))
    .flatMap((part) => {
      const phrase = part
        .replace(/^\W*(?=[\w`])/, '')
        .replace(REASON, '')
        .trim();
      const items = phrase.split(/,? (?:and|or) |, /);
      return items.every((item) => item.split(' ').length <= 4) ? items : [phrase];
    });
}
