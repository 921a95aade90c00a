import type { Entry } from '../../decisions/index.js';
import { searchTerms } from '../../formats/words/terms.js';
import { holdersOf, type TextIndex } from './text-index.js';

export interface Match {
  readonly entry: Entry;
  /** BM25F: comparable within one search only. */
  readonly score: number;
  /** The share of the text's terms that the entry holds, each weighed by its rarity, from 0 to 1. */
  readonly coverage: number;
  /** How many different terms of the text it holds. */
  readonly shared: number;
}

export interface Ranking {
  /** Best first. */
  readonly matches: Match[];
  /** The rarity of each of the text's terms. */
  readonly weights: ReadonlyMap<string, number>;
}

const SATURATION = 1.2;
// A short log cannot show which words are rare, so it is read as part of a longer one.
const UNSEEN_ENTRIES = 20;

/** Ranks the entries of several logs as if they were one. */
export function rankByText(indexes: readonly TextIndex[], text: string): Ranking {
  const size = indexes.reduce((sum, { entries }) => sum + entries.length, UNSEEN_ENTRIES);
  const weights = new Map<string, number>();
  const found = new Map<Entry, { score: number; held: number; shared: number }>();
  let total = 0;
  for (const term of new Set(searchTerms(text))) {
    const holders = indexes.flatMap((index) => holdersOf(index, term));
    const count = Math.max(holders.length, 1);
    const weight = Math.log(1 + (size - count + 0.5) / (count + 0.5));
    weights.set(term, weight);
    total += weight;
    for (const [entry, strength] of holders) {
      const { score = 0, held = 0, shared = 0 } = found.get(entry) ?? {};
      const gain = (weight * strength * (SATURATION + 1)) / (strength + SATURATION);
      found.set(entry, { score: score + gain, held: held + weight, shared: shared + 1 });
    }
  }
  const matches = [...found].map(([entry, { score, held, shared }]) => ({
    entry,
    score,
    coverage: held / total,
    shared,
  }));
  return { matches: matches.sort((one, other) => other.score - one.score), weights };
}
