import { type Passage, splitPassages } from '../../formats/passages.js';
import { oneLine } from '../../formats/text.js';
import { splitSentences } from '../../formats/words/sentences.js';

// Anything longer is data, and would only make the patterns slow.
const LONGEST_SENTENCE = 600;
const ITEM = /^[ \t]*(?:[-*+•]|\d{1,3}[.)])[ \t]+(?:\[[ xX]\] )?/m;

/** The passages in which the author speaks: no code, table, quotation or comment. */
export function spokenPassages(text: string): Passage[] {
  const comments = [...text.matchAll(/<!--[\s\S]*?(?:-->|$)/g)].map(([comment]) => comment);
  const lines = text.split('\n');
  const isCode = ({ fenced, line }: Passage): boolean =>
    fenced || /^(?: {4}|\t)(?!\s*(?:[-*+]|\d+\.) )/.test(lines[line - 1] ?? '');
  const isHidden = (passage: Passage): boolean =>
    /<!--|-->/.test(passage.text) || comments.some((comment) => comment.includes(passage.text));
  return splitPassages(text, 1).filter(
    (passage) => !isCode(passage) && !/^[|><]/.test(passage.text) && !isHidden(passage),
  );
}

/** Each on one line, without links, emphasis and asides in brackets. Code spans keep their backticks. */
export function sentencesIn(text: string): string[] {
  return text
    .split(/\n[ \t]*\n/)
    .flatMap((paragraph) => paragraph.split(ITEM))
    .flatMap((item) => splitSentences(oneLine(item).replaceAll('**', '')))
    .filter((sentence) => sentence.length <= LONGEST_SENTENCE)
    .map((sentence) =>
      sentence
        .replace(/!?\[([^\][]*)\](?:\([^)]*\)|\[[^\]]*\])/g, '$1')
        .replace(/(?<![\w`])([*_]{1,2})(\w[^*_`]*)\1(?!\w)/g, '$2')
        .replace(/ \([^()]*\)/g, '')
        .replaceAll('’', "'")
        .trim(),
    );
}
