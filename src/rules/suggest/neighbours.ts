import { type Profile, similarity } from './terms.js';

export interface Neighbour {
  readonly profile: Profile;
  readonly score: number;
}

const ALIKE = 0.15;
// These two bound the comparisons for one entry, whatever the size of the log.
const TERMS_TRIED = 4;
const TRIED_PER_TERM = 8;

/** Indexes `among` by terms, and gives a search for those that are like a profile, closest first. */
export function neighbourSearch(among: readonly Profile[]): (profile: Profile) => Neighbour[] {
  const holders = new Map<string, Profile[]>();
  for (const profile of among) {
    for (const term of profile.terms) {
      const list = holders.get(term);
      if (list) list.push(profile);
      else holders.set(term, [profile]);
    }
  }
  return (profile) => {
    const lists = profile.terms.map((term) => holders.get(term) ?? []);
    const withOthers = lists.filter((list) => list.length > (list[0] === profile ? 1 : 0));
    const tried = new Set(withOthers.slice(0, TERMS_TRIED).flatMap((list) => list.slice(0, TRIED_PER_TERM)));
    tried.delete(profile);
    return [...tried]
      .map((other) => ({ profile: other, score: similarity(profile, other) }))
      .filter(({ score }) => score >= ALIKE)
      .sort((one, other) => other.score - one.score);
  };
}
