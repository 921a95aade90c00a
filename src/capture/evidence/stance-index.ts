import { type Stance, sameStance } from './stance.js';

interface Filed<T> {
  readonly stance: Stance;
  readonly value: T;
}

// Bounds the work for each look-up. Statements with the very same terms are found whatever the bound.
const COMPARED_PER_TERM = 32;

/** Finds what takes the same stance, in time that does not grow with how much is filed. */
export class StanceIndex<T> {
  readonly #byAllTerms = new Map<string, Filed<T>[]>();
  readonly #byEachTerm = new Map<string, Filed<T>[]>();
  readonly #byRarestTerm = new Map<string, Filed<T>[]>();

  add(stances: readonly Stance[], value: T): void {
    for (const stance of stances) {
      const filed = { stance, value };
      file(this.#byAllTerms, allTerms(stance), filed);
      file(this.#byRarestTerm, this.#rarestTerm(stance), filed);
      for (const term of stance.terms) file(this.#byEachTerm, term, filed);
    }
  }

  find(stances: readonly Stance[], allowed: (value: T) => boolean = () => true): T | undefined {
    for (const stance of stances) {
      // What says more has this one's rarest term; what says less has its own rarest among this one's terms.
      const buckets = [
        this.#byAllTerms.get(allTerms(stance)),
        this.#byEachTerm.get(this.#rarestTerm(stance)),
        ...Array.from(stance.terms, (term) => this.#byRarestTerm.get(term)),
      ];
      for (const bucket of buckets) {
        const found = bucket?.find((filed) => allowed(filed.value) && sameStance(stance, filed.stance));
        if (found) return found.value;
      }
    }
    return undefined;
  }

  #rarestTerm({ terms }: Stance): string {
    let [rarest, fewest] = ['', Number.POSITIVE_INFINITY];
    for (const term of terms) {
      const count = this.#byEachTerm.get(term)?.length ?? 0;
      if (count < fewest) [rarest, fewest] = [term, count];
    }
    return rarest;
  }
}

function allTerms({ terms }: Stance): string {
  return [...terms].sort().join(' ');
}

function file<T>(buckets: Map<string, T[]>, name: string, item: T): void {
  const bucket = buckets.get(name);
  if (!bucket) buckets.set(name, [item]);
  else if (bucket.length < COMPARED_PER_TERM) bucket.push(item);
}
