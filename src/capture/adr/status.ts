import type { Status } from '../../decisions/index.js';
import { withoutLinks } from './document.js';

export const PARTLY = /\b(?:part(?:ial)?ly|in part|parts? of)\b/i;

const WORDS: readonly (readonly [RegExp, Status])[] = [
  [/^(?:super[sc]eded|replaced)\b/, 'superseded'],
  [/^(?:deprecated|rejected|declined|withdrawn|obsoleted?|abandoned|retired|reverted|cancell?ed)\b/, 'deprecated'],
  [/^(?:accepted|approved|active|adopted|agreed|decided|implemented|final|done|completed?|amended)\b/, 'active'],
];

/** The status that a text states. One that is not known is proposed, so that it binds nothing. */
export function statusIn(text: string): Status {
  const [first = '', ...later] = withoutLinks(text.replace(/~~[^~]*~~/g, ''))
    .toLowerCase()
    .split(/\n|[,;.] |\(|→|->/)
    .map((clause) => clause.replace(/:\w+:/g, '').replace(/^[^\p{L}]+(?:status\W+)?/u, ''))
    .filter(Boolean);
  // A list of choices was left as the template had it.
  if (/^\w+\W{0,3}[|/]\s*(?:accepted|rejected|proposed|deprecated|super)/.test(first)) return 'proposed';
  const replaces = /^(?:(?:now|later|then|but) )?(?:super[sc]eded|replaced) by\b(?!\W*(?:n\/?a\b|none|nothing|$))/;
  if (later.some((clause) => replaces.test(clause) && !PARTLY.test(clause))) return 'superseded';
  if (PARTLY.test(first) && /super[sc]eded|replaced/.test(first)) return 'active';
  const status = WORDS.find(([word]) => word.test(first))?.[1] ?? 'proposed';
  if (status !== 'active') return status;
  if (later.some((clause) => /^(?:(?:now|later) )?deprecated\b/.test(clause))) return 'deprecated';
  return /^\w+\W*\?/.test(first) ? 'proposed' : status;
}
