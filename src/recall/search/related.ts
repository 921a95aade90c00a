import type { Log } from '../../decisions/index.js';
import type { Cache } from '../../platform/cache.js';
import { type Match, rankByText } from './rank.js';
import { textIndexOf } from './text-index.js';

/** The entries of any status that share a telling word with a text, best first. With `cache`, the index is kept. */
export function relatedEntries(log: Pick<Log, 'entries'>, text: string, cache?: Cache): Match[] {
  return rankByText([textIndexOf(log.entries, cache)], text).matches;
}
