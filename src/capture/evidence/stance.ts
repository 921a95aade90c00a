import { splitWords } from '../../formats/quotes.js';
import { BECAUSE } from '../../formats/rationale/statements.js';
import { oneLine } from '../../formats/text.js';
import { splitSentences } from '../../formats/words/sentences.js';
import { shareIn, stem, type WordList, wordList } from '../../formats/words/terms.js';

/** What a statement is for and against, without its phrasing. */
export interface Stance {
  /** Its content words in order. One that it turns down starts with a minus. */
  readonly terms: ReadonlySet<string>;
  /** The terms on either side of a word such as "before", where order is meaning. */
  readonly pivots: ReadonlyMap<string, ReadonlySet<string>>;
  readonly reasons: ReadonlySet<string>;
}

const FILLER = wordList(`a an the we i you our us it its this that these those is are be was were been will would shall
  should must can do does did have has had of for in on at by as and or with to from into all always now here there s ll
  please just go going went use chose choose chosen pick picked select decide decision adopt prefer opt switch move
  migrate introduce settle keep option why rationale tradeoff adr let than because since so`);
const AGAINST =
  wordList(`not no never cannot nor without avoid stop drop remove delete deprecate reject disable ban forbid
  abandon retire skip instead rather over replace`);
const PURPOSE = wordList('for in on as to when');
// Where the name of what lost ends: "replace X with Y", "Y instead of X for Z".
const ENDS_OF: ReadonlyMap<string, WordList> = new Map([
  [stem('replace'), wordList('with by')],
  ['from', wordList('to')],
  ...['instead', 'rather', 'over'].map((word) => [word, PURPOSE] as const),
]);
const MOVES = wordList('switch move migrate away go went change');
// These turn down what came before them: "X is forbidden", "X is no longer used".
const TURNED_DOWN =
  /\b(?:is|are|was|were|be)\s+(?:now\s+)?(?:not|never|no longer|forbidden|banned|deprecated|removed|dropped|disabled|rejected)\b|\boff\b/i;
const COMMIT_TYPE = /^(?:feat|fix|chore|refactor|perf|build|ci|docs|style|test)(?:\([^)]*\))?!?:\s*/i;
const ORDERING = wordList('before after to from into than then above below inside');
const REASON = new RegExp(`\\b(?:${BECAUSE})\\b`, 'i');
const CLAUSE_END = /[,;:()]|\s[-–—]\s|\bbut\b/i;
// Enough for any sentence, and a bound on the work that a wall of text can cause.
const READ_CHARACTERS = 600;

/** Reads the first sentence of a statement. */
export function readStance(statement: string, rationale: string): Stance {
  const [paragraph = ''] = statement
    .trim()
    .slice(0, READ_CHARACTERS)
    .split(/\n\s*\n/, 1);
  const [sentence = ''] = splitSentences(oneLine(paragraph));
  const [choice = '', ...why] = sentence
    .replace(COMMIT_TYPE, '')
    .replace(/n['’]t\b/gi, ' not')
    .replace(/(?<=\d)\.(?=\d)/g, 'p')
    .split(REASON);
  const terms = new Set<string>();
  const pivots = new Map<string, Set<string>>();
  const reverted = /^\W*(?:revert|undo|roll back)/i.test(choice);
  for (const clause of choice
    .replace(/^no[,.!]\s/i, '')
    .split(CLAUSE_END)
    .map(negationFirst)) {
    let against = false;
    let ends: WordList | undefined;
    let moving = false;
    for (const word of splitWords(clause)) {
      const term = stem(word);
      moving ||= MOVES.has(word);
      if (ORDERING.has(word)) pivots.set(term, new Set(terms));
      if (AGAINST.has(word) || (word === 'from' && moving) || ends?.has(word)) {
        against = !against;
        ends = against ? ENDS_OF.get(term) : undefined;
      } else if (!FILLER.has(word)) terms.add(against === reverted ? term : `-${term}`);
    }
  }
  const reasons = splitWords([...why, rationale.slice(0, READ_CHARACTERS)].join(' '));
  return { terms, pivots, reasons: new Set(reasons.filter((word) => !FILLER.has(word)).map(stem)) };
}

/**
 * One may say more than the other, but not something else: where each has a term that the other lacks, as with
 * "Redis for sessions" and "Postgres for sessions", they are rivals, however many words they share.
 */
export function sameStance(one: Stance, other: Stance): boolean {
  const [less, more] = one.terms.size <= other.terms.size ? [one, other] : [other, one];
  if (shareIn(less.terms, more.terms) < 1 || takesOtherSide(less, more) || swapsSides(less, more)) return false;
  const extra = [...more.terms].filter((term) => !less.terms.has(term));
  // Naming what lost adds nothing to what was chosen.
  const covered = less.terms.size / (less.terms.size + extra.filter((term) => !term.startsWith('-')).length);
  const agreement = Math.max(shareIn(less.reasons, more.reasons), shareIn(more.reasons, less.reasons));
  if (less.terms.size === 1) return covered >= 1 / 3 && agreement >= 0.6;
  const unexplained = less.reasons.size === 0 || more.reasons.size === 0;
  return covered >= 0.75 || (covered >= 0.6 && unexplained) || (covered >= 0.4 && agreement >= 0.5);
}

/** True when one is for something that the other is against, or the reverse. */
export function takesOtherSide(one: Stance, other: Stance): boolean {
  return [...one.terms].some((term) => {
    const opposite = term.startsWith('-') ? term.slice(1) : `-${term}`;
    return other.terms.has(opposite) && !(one.terms.has(opposite) && other.terms.has(term));
  });
}

function negationFirst(clause: string): string {
  return TURNED_DOWN.test(clause) ? `not ${clause.replace(TURNED_DOWN, '')}` : clause;
}

function swapsSides(less: Stance, more: Stance): boolean {
  return [...less.pivots].some(([pivot, before]) => {
    const otherBefore = more.pivots.get(pivot);
    if (!otherBefore) return false;
    const crossing = [...less.terms].filter((term) => before.has(term) !== otherBefore.has(term));
    return crossing.some((term) => before.has(term)) && crossing.some((term) => !before.has(term));
  });
}
