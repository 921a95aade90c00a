import { splitSentences } from '../formats/words/sentences.js';
import type { Page, Span } from './questions/page.js';

export interface Sentence {
  /** On one line, without emphasis marks. */
  readonly text: string;
  /** The first line of its paragraph, from 0. */
  readonly line: number;
}

const BLOCK_START = /^\s*(?:[-*+]\s|\d{1,9}[.)]\s|#{1,6}\s|\||\*\*[^*]{1,80}(?::\*\*|\*\*:))/;
const LINE_MARK = /^[\s>]*(?:[-*+]\s|\d{1,9}[.)]\s|#{1,6}\s)?/;
const LONGEST_SENTENCE = 1000;

/** The prose of a span as sentences, whatever its wrapping. Struck-out text is left out. */
export function readSentences({ prose }: Pick<Page, 'prose'>, { start, end }: Span): Sentence[] {
  const paragraphs: { line: number; parts: string[] }[] = [];
  for (let line = start; line < end; line++) {
    const text = prose[line] ?? '';
    if (text.trim() === '') continue;
    const above = prose[line - 1] ?? '';
    if (line === start || above.trim() === '' || above.startsWith('#') || BLOCK_START.test(text)) {
      paragraphs.push({ line, parts: [] });
    }
    paragraphs.at(-1)?.parts.push(text.replace(LINE_MARK, ''));
  }
  return paragraphs.flatMap(({ line, parts }) => plainSentences(parts.join(' ')).map((text) => ({ text, line })));
}

/** Without emphasis marks and struck-out text. */
export function plainSentences(text: string): string[] {
  const plain = text
    .replace(/~~[^~]{1,2000}~~/g, '')
    .replace(/\*+|(?<!\w)_{1,2}(?=[A-Z])|(?<=[.:])_{1,2}(?!\w)/g, '')
    .replace(/\s+/g, ' ');
  return splitSentences(plain, { anyCase: true }).flatMap(
    (sentence) => sentence.trim().match(new RegExp(`.{1,${LONGEST_SENTENCE}}`, 'gs')) ?? [],
  );
}
