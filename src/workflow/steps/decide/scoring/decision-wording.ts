// Reads whether an earlier decision chose or rejected what an option proposes.
import { type Entry, summarizeEntry } from '../../../../decisions/index.js';
import { keywordsExcept, shareIn, wordList } from '../../../../formats/words/terms.js';
import type { Option } from '../../../../issues/index.js';
import { affirmedClauses } from '../../../../issues/index.js';
import { isAbout } from '../../../../recall/index.js';
import { contentWords, readClaims } from './phrases.js';
import type { Subject } from './scorecard.js';

interface Phrase {
  readonly text: string;
  /** The keywords that it affirms. */
  readonly words: ReadonlySet<string>;
  /** Those of them that are written like the name of a product: `Redis`, `SQLite`. */
  readonly products: readonly string[];
}

interface Phrases {
  readonly chosen: Phrase;
  readonly rejected: readonly Phrase[];
  /** The keywords of what was being decided. */
  readonly matter: ReadonlySet<string>;
}

const LABEL = /\b(?:option|approach) \(?(?:[A-Z]|\d{1,2})\b\)?\W{0,3}/i;
const REASON = /\s(?:[—–-]{1,2}|because|since|due to|(?:was |were )?rejected)\s.*|:\s.*/i;
const PRODUCT = /(?<=[a-z,] )[A-Z][a-z]+\b|\b[A-Z]+[a-z]*[A-Z][a-z]+\b|\b[A-Z][a-z]+[A-Z]+\b|^[A-Z][a-z]+(?= \w+$)/g;
// These fit any question, so they say nothing about one that they were not an answer to.
const GENERIC = wordList(
  'yes nothing leave status quo defer wait document current existing behavior behaviour fix change hybrid minimal rejected',
);
/** A word that more entries than this hold is the project's everyday vocabulary. */
const MOST_ENTRIES = 8;

const parsed = new WeakMap<Entry, Phrases>();
const frequencies = new WeakMap<readonly Entry[], Map<string, number>>();

/** The alternative of a decision that an option repeats, if any. */
export function rejectedAs(decision: Entry, option: Option, subject: Subject): string | undefined {
  const { chosen, rejected } = parsePhrases(decision);
  return rejected.find(
    (phrase) => matches(phrase, option, decision, subject) && likeness(phrase, option) > likeness(chosen, option),
  )?.text;
}

/** True when a decision on a related matter chose what the option proposes, and has not gone wrong since. */
export function repeatsChoice(decision: Entry, option: Option, subject: Subject): boolean {
  const result = decision.outcome?.result;
  if (result === 'did_not_work' || result === 'reversed' || decision.question?.hash === subject.question.hash)
    return false;
  const { chosen } = parsePhrases(decision);
  const isClosest = subject.question.options.every((other) => likeness(chosen, other) <= likeness(chosen, option));
  return isClosest && matches(chosen, option, decision, subject) && !rejectedAs(decision, option, subject);
}

/** True when what a decision chose holds every word of an option's title. Less than that is only a likeness. */
export function namesWhole(decision: Entry, option: Option): boolean {
  return shareIn(readClaims(option).title, parsePhrases(decision).chosen.words) === 1;
}

/**
 * Much the same words are a match on any matter. Where one text only holds the other, or both name one product,
 * the shared words must be rare in the log and the decision must be on a related matter.
 */
function matches(phrase: Phrase, option: Option, decision: Entry, subject: Subject): boolean {
  const { title } = readClaims(option);
  const shared = [...phrase.words].filter((word) => title.has(word));
  if (shared.length === 0) return false;
  const shares = [shared.length / phrase.words.size, shared.length / title.size];
  if (shared.length > 1 && Math.min(...shares) >= 0.6) return true;
  const setsApart = (word: string): boolean =>
    !subject.question.options.every((other) => readClaims(other).title.has(word));
  const namesProduct = phrase.words.size <= 10 && phrase.products.some((word) => title.has(word) && setsApart(word));
  const isHeld = namesProduct || (Math.max(...shares) >= 0.75 && (shares[0] ?? 0) >= 0.2);
  return isHeld && shared.some((word) => isTelling(subject.log, word)) && isRelated(decision, shared, option, subject);
}

function likeness({ words }: Phrase, option: Option): number {
  const { title } = readClaims(option);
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
  const { matter } = parsePhrases(decision);
  return contentWords([issue.title, question.text, ...rivals].join(' ')).some(
    (word) => matter.has(word) && !shared.includes(word) && isTelling(log, word),
  );
}

/** What a decision chose and what it rejected, without labels and reasons. */
function parsePhrases(decision: Entry): Phrases {
  const phrases = parsed.get(decision) ?? {
    chosen: parsePhrase(
      summarizeEntry(decision)
        .replace(LABEL, '')
        .replace(/\s(?:because|since)\s.*/s, ''),
    ),
    rejected: rejectedBy(decision).map(parsePhrase),
    matter: new Set(contentWords([decision.title, decision.rule, decision.question?.text].join(' '))),
  };
  parsed.set(decision, phrases);
  return phrases;
}

function isTelling({ entries }: Subject['log'], word: string): boolean {
  let counts = frequencies.get(entries);
  if (!counts) {
    counts = new Map();
    for (const { rule, rationale, alternatives_rejected } of entries) {
      for (const held of contentWords([rule, rationale, alternatives_rejected].join(' ')))
        counts.set(held, (counts.get(held) ?? 0) + 1);
    }
    frequencies.set(entries, counts);
  }
  return (counts.get(word) ?? 0) <= MOST_ENTRIES;
}

function parsePhrase(text: string): Phrase {
  const affirmed = affirmedClauses(text).join(', ');
  const specific = new Set(keywordsExcept(GENERIC, affirmed));
  const words = new Set(contentWords(affirmed).filter((word) => specific.has(word)));
  const products = (affirmed.replace(/`[^`]*`/g, '').match(PRODUCT) ?? []).flatMap(contentWords);
  return { text, words, products: products.filter((word) => words.has(word)) };
}

function rejectedBy({ options = [], selected, alternatives_rejected: listed = '' }: Entry): string[] {
  const losers = selected === undefined ? [] : options.filter(({ label }) => label !== selected);
  if (losers.length > 0) return losers.map(({ title }) => title);
  return listed
    .slice(0, 10_000)
    .replace(new RegExp(`${LABEL.source}\\(([^()]{1,200})\\)`, 'gi'), ';$1 — ')
    .replace(/ \([^()]{0,300}\)/g, '')
    .split(new RegExp(`[;\\n]|\\. |${LABEL.source}`, 'i'))
    .flatMap((part) => {
      const phrase = part
        .replace(/^\W*(?=[\w`])/, '')
        .replace(REASON, '')
        .trim();
      const items = phrase.split(/,? (?:and|or) |, /);
      return items.every((item) => item.split(' ').length <= 4) ? items : [phrase];
    });
}
