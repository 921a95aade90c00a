import { passageHash } from '../../formats/passages.js';
import { cutAtWord, splitSentences, trimClause } from '../../formats/words/sentences.js';

const TITLE_CHARACTERS = 80;

export function titleOf(decision: string): string {
  const [first = decision] = splitSentences(decision);
  const title = trimClause(cutAtWord(first.replaceAll('**', ''), TITLE_CHARACTERS));
  // An identifier keeps its case.
  return title.replace(/^[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase());
}

/** Names a decision by its words alone, so that it stays the same when it is moved, wrapped anew or reasoned anew. */
export function keyOf(decision: string): string {
  return passageHash(decision).slice(0, 32);
}
