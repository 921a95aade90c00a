import { oneLine } from '../text.js';

const SENTENCE_END = /(?<=[.!?][)"'*]{0,2})(?<!\b(?:e\.g|i\.e|vs|cf)\.) (?=[^a-z]|[a-z]+[A-Z(_.])/;
const ANY_SENTENCE_END = new RegExp(
  String.raw`(?<!\betc\.)(?:${SENTENCE_END.source}|(?<=[.!?])(?<!\b(?:e\.g|i\.e|vs|cf)\.) )`,
);
const ITEM = /^[ \t>]*(?:[-*+•]|\d{1,3}[.)])[ \t]+(?:\[[ xX]\] )?/m;

/** Splits text that is on one line. A sentence may open with an identifier, and with `anyCase` with any word. */
export function splitSentences(text: string, { anyCase = false } = {}): string[] {
  return text.split(anyCase ? ANY_SENTENCE_END : SENTENCE_END).filter((sentence) => sentence !== '');
}

/** Paragraphs and list items, each on one line. */
export function splitParagraphs(text: string): string[] {
  return text
    .split(/\n[ \t>]*\n/)
    .flatMap((paragraph) => paragraph.split(ITEM))
    .map((paragraph) => oneLine(paragraph.replace(/^[ \t]*>[> \t]*/gm, '')))
    .filter((paragraph) => paragraph !== '');
}

/** Without the punctuation that joined it to its neighbours. */
export function trimClause(text: string): string {
  return text.replace(/^(?:[\s,;:–—]|-+\s)+/, '').replace(/(?<![\s,;:(.–—-])[\s,;:(.–—-]+$/, '');
}

/** No ellipsis is added, so that what is left still stands in the source. */
export function cutAtWord(text: string, length: number): string {
  if (text.length <= length) return text;
  const space = text.lastIndexOf(' ', length);
  return text.slice(0, space > 0 ? space : length).replace(/[\ud800-\udbff]$/, '');
}

export function countWords(text: string): number {
  return text.match(/[\p{L}\p{N}]+/gu)?.length ?? 0;
}
