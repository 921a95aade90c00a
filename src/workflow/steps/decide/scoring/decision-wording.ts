// Reads whether an earlier decision chose or rejected what an option proposes.

import type { Entry } from '../../../../decisions/index.js';
import { shareIn } from '../../../../formats/words/terms.js';
import type { Option } from '../../../../issues/index.js';
import { isAbout } from '../../../../recall/index.js';
import { isTelling, type Phrase, phrasesOf } from './decision-phrases.js';
import { claimsOf, contentWords } from './phrases.js';
import type { Subject } from './subject.js';

/** The alternative of a decision that an option repeats, if any. */
export function rejectedAs(decision: Entry, option: Option, subject: Subject): string | undefined {
  const { chosen, rejected } = phrasesOf(decision);
  return rejected.find(
    (phrase) => matches(phrase, option, decision, subject) && likeness(phrase, option) > likeness(chosen, option),
  )?.text;
}

/** True when a decision on a related matter chose what the option proposes, and has not gone wrong since. */
export function repeatsChoice(decision: Entry, option: Option, subject: Subject): boolean {
  const result = decision.outcome?.result;
  if (result === 'did_not_work' || result === 'reversed' || decision.question?.hash === subject.question.hash)
    return false;
  const { chosen } = phrasesOf(decision);
  const isClosest = subject.question.options.every((other) => likeness(chosen, other) <= likeness(chosen, option));
  return isClosest && matches(chosen, option, decision, subject) && !rejectedAs(decision, option, subject);
}

/**
 * Much the same words are a match on any matter. Where one text only holds the other, or both name one product,
 * the shared words must be rare in the log and the decision must be on a related matter.
 */
function matches(phrase: Phrase, option: Option, decision: Entry, subject: Subject): boolean {
  const { title } = claimsOf(option);
  const shared = [...phrase.words].filter((word) => title.has(word));
  if (shared.length === 0) return false;
  const shares = [shared.length / phrase.words.size, shared.length / title.size];
  if (shared.length > 1 && Math.min(...shares) >= 0.6) return true;
  const setsApart = (word: string): boolean =>
    !subject.question.options.every((other) => claimsOf(other).title.has(word));
  const namesProduct = phrase.words.size <= 10 && phrase.products.some((word) => title.has(word) && setsApart(word));
  const isHeld = namesProduct || (Math.max(...shares) >= 0.75 && (shares[0] ?? 0) >= 0.2);
  return isHeld && shared.some((word) => isTelling(subject.log, word)) && isRelated(decision, shared, option, subject);
}

function likeness({ words }: Phrase, option: Option): number {
  const { title } = claimsOf(option);
  return shareIn(words, title) + shareIn(title, words);
}

function isRelated(
  decision: Entry,
  shared: readonly string[],
  option: Option,
  { issue, question, log }: Subject,
): boolean {
  if (isAbout(decision, issue.id) || !decision.issue || (decision.scope ?? 'issue') !== 'issue') return true;
  const rivals = question.options.filter((other) => other !== option).map(({ title }) => title);
  const { matter } = phrasesOf(decision);
  return contentWords([issue.title, question.text, ...rivals].join(' ')).some(
    (word) => matter.has(word) && !shared.includes(word) && isTelling(log, word),
  );
}
