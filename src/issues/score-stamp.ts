// `scored_by` says who gave an issue's confidence scores. `scored_hash` has three parts: a hash of the text that was
// scored; one of the numbers, so that numbers typed in afterwards are not taken for the stamped scorer's; and a version.
import { shortHash } from '../base/hash.js';
import { contentHash } from './authored-text.js';
import type { Fields, Issue } from './issue.js';
import { readFields, setFields } from './set-fields.js';

/** The scorer of numbers that came without a stamp: a person or little-loops. */
const UNKNOWN_SCORER = 'earlier';
/** Raise it when either hash is computed differently. */
const VERSION = 'v1';

export interface ScoreState {
  /** `unstamped` scores stand like `current` ones; `stale` means that the issue has changed since it was scored. */
  readonly state: 'none' | 'unstamped' | 'current' | 'stale';
  readonly by?: string;
}

export function scoreState({ text, fields, confidence, outcome }: Issue): ScoreState {
  if (confidence === undefined || outcome === undefined) return { state: 'none' };
  const [scoredText, scoredNumbers, version = VERSION] = String(fields.scored_hash).split('-');
  const by = typeof fields.scored_by === 'string' ? fields.scored_by : UNKNOWN_SCORER;
  // Hashes of another version prove nothing, and must not let the scores stand as a person's.
  if (version !== VERSION) return { state: 'stale', by };
  if (scoredNumbers !== numbersHash(fields)) return { state: 'unstamped', by: UNKNOWN_SCORER };
  return { state: scoredText === contentHash(text) ? 'current' : 'stale', by };
}

/** Records that the scores in the frontmatter were given by `by`, for the text as it now stands. */
export function stampScores(text: string, by: string): string {
  const hash = `${contentHash(text)}-${numbersHash(readFields(text))}-${VERSION}`;
  return setFields(text, { scored_by: by, scored_hash: hash });
}

/** The issue's text with unstamped scores tied to it, so that the next edit makes them stale. */
export function adoptScores(issue: Issue): string {
  return scoreState(issue).state === 'unstamped' ? stampScores(issue.text, UNKNOWN_SCORER) : issue.text;
}

function numbersHash(fields: Fields): string {
  return shortHash(`${fields.confidence_score}/${fields.outcome_confidence}`).slice(0, 6);
}
