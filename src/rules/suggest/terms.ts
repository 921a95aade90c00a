import { type Entry, summarizeEntry } from '../../decisions/index.js';
import { keywords, keywordsExcept, wordList } from '../../formats/words/terms.js';

/** An entry's statement as weighted terms. */
export interface Profile {
  readonly entry: Entry;
  /** Heaviest first. */
  readonly terms: readonly string[];
  /** One for each term. Their squares add up to 1. */
  readonly weights: readonly number[];
}

const READ_CHARACTERS = 400;
const NAME_WEIGHT = 1.5;
// A short log cannot show which words are rare, so it is read as part of a longer one.
const UNSEEN_ENTRIES = 100;

const WORD = /[\p{L}\d]+(?:[_./-]+[\p{L}\d]+)*/gu;
const NAME = /[_./-]|\p{Ll}\p{Lu}/u;
const LABEL = /\b(?:[Oo]ption (?:[A-Za-z]|\d+)|(?:BUG|FEAT|ENH|EPIC)-\d+)\b/g;
const FILLER =
  wordList(`after again against already always adopt because before between choose chosen chose decide decision directly
    during every existing go goes keep kept like make made match need now onto pick prefer put rule select selected since stay still take
    them those through under until upon whether why within out off own`);

/** Weighs each term by how rare it is among these entries. */
export function buildProfiles(entries: readonly Entry[]): Profile[] {
  const known = new Map<string, readonly string[]>();
  const termsIn = (text: string): string[] =>
    splitWords(text).flatMap((word) => {
      const terms = known.get(word) ?? extractTerms(word);
      known.set(word, terms);
      return terms;
    });
  const counts = new Map<string, number>();
  const drafts = entries.map((entry) => {
    const terms = new Set(termsIn(summarizeEntry(entry)));
    for (const term of terms) counts.set(term, (counts.get(term) ?? 0) + 1);
    return { entry, terms: [...terms] };
  });
  const weightOf = (term: string): number =>
    Math.log((entries.length + UNSEEN_ENTRIES) / (counts.get(term) ?? 1)) * (isName(term) ? NAME_WEIGHT : 1);
  return drafts.map(({ entry, terms }) => {
    const weighed = terms.map((term) => ({ term, weight: weightOf(term) })).sort((a, b) => b.weight - a.weight);
    const length = Math.hypot(...weighed.map(({ weight }) => weight));
    return { entry, terms: weighed.map(({ term }) => term), weights: weighed.map(({ weight }) => weight / length) };
  });
}

/** From 0, for no term in common, to 1. */
export function similarity(one: Profile, other: Profile): number {
  return one.terms.reduce((sum, term, index) => {
    const place = other.terms.indexOf(term);
    return place === -1 ? sum : sum + (one.weights[index] ?? 0) * (other.weights[place] ?? 0);
  }, 0);
}

/** The terms as an entry spells them. A word is left out where a name that holds it is given. */
export function spellings(entry: Entry, terms: readonly string[]): string[] {
  const words = splitWords(summarizeEntry(entry));
  const names = terms.filter(isName).flatMap((term) => words.find((word) => extractTerms(word)[0] === term) ?? []);
  const inNames = new Set(names.flatMap(extractTerms));
  const parts = words.flatMap(splitName);
  const plain = terms.filter((term) => !inNames.has(term));
  return [...names, ...plain.flatMap((term) => parts.find((part) => keywords(part)[0] === term) ?? [])];
}

function splitWords(text: string): string[] {
  return text.slice(0, READ_CHARACTERS).normalize().replace(LABEL, ' ').match(WORD) ?? [];
}

/** `atomic_write`, `atomic-write` and `atomicWrite` are one name, which also counts as its two words. */
function extractTerms(word: string): string[] {
  if (!/\p{L}/u.test(word)) return [];
  const parts = splitName(word);
  const words = keywordsExcept(FILLER, parts.join(' ')).filter((term) => /\D/.test(term));
  return NAME.test(word) && words.length > 0 ? [parts.join('_').toLowerCase(), ...words] : words;
}

function splitName(word: string): string[] {
  return word.split(/[_./-]+|(?<=\p{Ll})(?=\p{Lu})/u);
}

function isName(term: string): boolean {
  return term.includes('_');
}
