import { BrokenPattern, matchesIn } from '../../../../formats/pattern.js';
import type { Option } from '../../../../issues/index.js';
import { affirmedBy, codeOf } from './affirmed.js';

type Outcome = { readonly found: string | undefined } | { readonly fault: string };

/** Looks for a rule's `check.forbid` in an option's code, and in what its prose says it does. */
export function findForbidden(pattern: string, option: Option): Outcome {
  const clauses = affirmedBy(option);
  // A pattern written for code may be anchored to the start of a line.
  const spans = clauses.flatMap((clause) => clause.split('`').filter((_, index) => index % 2 === 1));
  const texts = [...codeOf(option.text), ...spans, ...clauses.map((clause) => clause.replaceAll('`', ''))];
  try {
    return { found: matchesIn(pattern, 'im', texts)[0]?.found };
  } catch (error) {
    if (error instanceof BrokenPattern) return { fault: error.message };
    throw error;
  }
}
