import type { Option, Question } from '../../../../../issues/index.js';
import { findQuestions, getPage, type Page, readSentences, type Sentence } from '../../../../../issues/index.js';
import type { Subject } from '../scorecard.js';

/** A sentence of the issue that may speak of one question's options. */
export interface Remark extends Sentence {
  /** The option in whose text it stands. */
  readonly within: Option | undefined;
  /** The nearest heading above it. */
  readonly heading: string;
  /** Whether it stands in the question's own H2. */
  readonly isNear: boolean;
}

export interface Mention {
  readonly label: string;
  readonly start: number;
  readonly end: number;
}

const MENTION =
  /\b(?:[Oo]ption|OPTION|[Aa]pproach|[Aa]lternative) #?\(?([A-Za-z]|\d{1,2})\b(?![-.]\w)\)?|(?<![\w`])\(([A-Za-z])\)|(?<![\w`'’/-])([A-Z])(?![\w`'’/-])/g;
// "A" starts many sentences, and "I" is a person.
const LABEL_FOLLOWS =
  /^(?:$|\s?[,.;:)(—–-]|\s(?:is|over|first|because|since|for|as|seems|looks|would|wins|if|unless|and|or)\b)/;

export function remarksOn({ issue, question }: Subject): Remark[] {
  const page = getPage(issue.text);
  const questions = findQuestions(issue.text);
  const section = page.sectionAt(question.start);
  // Each option starts a paragraph of its own, however the lines run together.
  const cuts = [...new Set([0, ...question.options.flatMap(({ start, end }) => [start, end]), page.lines.length])];
  return cuts
    .slice(1)
    .flatMap((end, index) => readSentences(page, { start: cuts[index] ?? 0, end }))
    .filter(({ line }) => questions.length < 2 || ownerOf(page, questions, line)?.id === question.id)
    .map((sentence) => ({
      ...sentence,
      within: question.options.find(({ start, end }) => start <= sentence.line && sentence.line < end),
      heading: page.headingAt(sentence.line)?.text ?? '',
      isNear: page.sectionAt(sentence.line) === section,
    }));
}

/** Where a text names options of the question by their labels. */
export function mentionsIn(text: string, { options }: Question): Mention[] {
  return [...text.matchAll(MENTION)].flatMap((match) => {
    const end = match.index + match[0].length;
    const label = (match[1] ?? match[2] ?? match[3] ?? '').toUpperCase();
    const isWord = (match[3] === 'A' || match[3] === 'I' || match[1] === 'a') && !LABEL_FOLLOWS.test(text.slice(end));
    return !isWord && options.some((option) => option.label === label) ? [{ label, start: match.index, end }] : [];
  });
}

/** Labels repeat between questions, so a sentence counts only for the one that it stands under. */
function ownerOf(page: Page, questions: readonly Question[], line: number): Question | undefined {
  const index = questions.findLastIndex(({ start }) => start <= line);
  const [above, below] = [questions[index], questions[index + 1]];
  if (above && line < above.end) return above;
  const heading = page.headingAt(line);
  if (below && heading && heading.start >= (above?.end ?? 0) && below.start < heading.end) {
    return heading.level > 2 || !above || page.sectionAt(above.start) !== heading ? below : undefined;
  }
  const isUnder = above && (!heading || heading.start < above.end);
  return isUnder ? above : undefined;
}
