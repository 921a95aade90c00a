// Compares a phrase of the log, such as "use Redis for caching", with what an option says it does.
import { keywords, keywordsExcept, wordList } from '../../../../formats/words/terms.js';
import type { Option } from '../../../../issues/index.js';
import { affirmedBy, affirmedClauses, listCodeBlocks } from '../../../../issues/index.js';

const LIGHT =
  wordList(`introduce adopt depend rely import call make create put keep go through anywhere ever again directly always allowed project
    repository repo codebase code anything something kind based like`);
const NAME = /`[^`]{1,100}`|\b[A-Z][\w.+#]*(?: [A-Z][\w.+#]*)*|\b[a-z]+(?:[A-Z_]|\.[a-z])[\w.]*/g;

export interface Claims {
  /** The keywords of all that the option affirms. */
  readonly words: ReadonlySet<string>;
  /** The keywords of each clause that it affirms. */
  readonly clauses: readonly ReadonlySet<string>[];
  /** The keywords that its title affirms. */
  readonly title: ReadonlySet<string>;
}

const known = new WeakMap<Option, Claims>();

export function readClaims(option: Option): Claims {
  const remembered = known.get(option);
  if (remembered) return remembered;
  const code = listCodeBlocks(option.text).flatMap((block) =>
    block.split('\n').filter((line) => !/^\s*(?:#|\/\/|-)/.test(line)),
  );
  const clauses = [...affirmedBy(option), ...code].map(keywords);
  const claims = {
    words: new Set(clauses.flat()),
    clauses: clauses.map((words) => new Set(words)),
    title: new Set(affirmedClauses(option.title).flatMap(contentWords)),
  };
  known.set(option, claims);
  return claims;
}

/** Keywords without those that any rule might use. */
export function contentWords(text: string): string[] {
  return [...new Set(keywordsExcept(LIGHT, text))];
}

/** The keywords of each product or symbol that a phrase names. */
export function findNames(phrase: string): string[][] {
  return (phrase.match(NAME) ?? []).map(contentWords).filter((words) => words.length > 0);
}
