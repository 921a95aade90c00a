import { type Entry, summarizeEntry } from '../../decisions/index.js';
import { keywords } from '../../formats/words/terms.js';
import { idKey } from '../../issues/index.js';
import { dateOf, type History, type Revert } from '../history/history.js';
import { arrivalOf, citedCommits, filesOf, laterThan } from '../history/staleness.js';

export interface Reversal {
  readonly commit: string;
  readonly date: string;
  readonly subject: string;
  /** What ties the revert to the entry, from the surest to the least sure. */
  readonly tie: 'commit' | 'id' | 'issue' | 'wording';
}

const SHARED_WORDS = 2;

/** Gives the latest commit that may have taken an entry back. It is a hint for a person, and retires nothing. */
export function reversalFinder(history: History): (entry: Entry) => Reversal | undefined {
  const reverts = standingReverts(history).map((revert) => ({
    ...revert,
    names: revert.subject.match(/[\p{L}\d]+(?:-[\p{L}\d]+)*/gu) ?? [],
    words: new Set(keywords(revert.subject)),
  }));
  return (entry) => {
    if (reverts.length === 0) return undefined;
    const isLater = laterThan(entry, history);
    const cited = citedCommits(entry);
    // A commit that only brought the entry along, as an import does, is not its work.
    const work = entry.issue ? history.commits[arrivalOf(entry, history) ?? -1]?.id : undefined;
    const words = [...new Set(keywords(summarizeEntry(entry)))];
    const tieTo = (revert: (typeof reverts)[number]): Reversal['tie'] | undefined => {
      if ([...cited, work].some((id) => id && isTarget(revert, id))) return 'commit';
      if (!isLater?.(revert.at)) return undefined;
      if (revert.names.some((name) => isIdOf(entry, name))) return 'id';
      if (entry.issue && revert.names.some((name) => idKey(name) === idKey(entry.issue ?? ''))) return 'issue';
      if (words.filter((word) => revert.words.has(word)).length < SHARED_WORDS) return undefined;
      const touches = filesOf(entry, history).some((path) => history.changes.get(path)?.includes(revert.at));
      return touches ? 'wording' : undefined;
    };
    for (const revert of reverts) {
      const commit = history.commits[revert.at];
      // An entry that was drawn from a revert records it.
      if (!commit || cited.some((id) => commit.id.startsWith(id))) continue;
      const tie = tieTo(revert);
      if (tie) return { commit: commit.id, date: dateOf(commit), subject: revert.subject, tie };
    }
    return undefined;
  };
}

/** Newest first, without those that were reverted in turn, and without those that did so, which restore the work. */
function standingReverts({ reverts, commits }: History): Revert[] {
  const cancelled = new Set<Revert>();
  const restores = new Set<Revert>();
  const undone = new Map<Revert, Revert[]>();
  for (const [index, revert] of reverts.entries()) {
    const earlier = reverts.slice(0, index).filter(({ at }) => isTarget(revert, commits[at]?.id ?? ''));
    undone.set(revert, earlier);
    if (earlier.length > 0) restores.add(revert);
  }
  const newestFirst = reverts.toReversed();
  for (const revert of newestFirst) {
    if (!cancelled.has(revert)) for (const earlier of undone.get(revert) ?? []) cancelled.add(earlier);
  }
  return newestFirst.filter((revert) => !cancelled.has(revert) && !restores.has(revert));
}

function isTarget({ targets }: Revert, id: string): boolean {
  return id !== '' && targets.some((target) => id.startsWith(target) || target.startsWith(id));
}

/** An id such as `7` or `cache` would be found in any message. */
function isIdOf({ id }: Entry, name: string): boolean {
  if (/^[0-9a-f]{8}$/.test(name) && id.length === 36) return id.startsWith(name);
  return name.toLowerCase() === id.toLowerCase() && /\D/.test(id) && /[\d-]/.test(id);
}
