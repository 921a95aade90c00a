import { TiebreakError } from '../../../base/errors.js';
import type { Entry } from '../../../decisions/index.js';
import { readOutline } from '../../../formats/markdown.js';
import { inlineText } from '../../../formats/markdown-text.js';
import { spliceLines, splitLines } from '../../../formats/text.js';
import type { Question } from '../../../issues/index.js';
import {
  appendToSection,
  assignAnswers,
  awaitsPerson,
  endOfContent,
  findQuestions,
  findWordedQuestions,
  getPage,
  insertParagraph,
  type Verdict,
} from '../../../issues/index.js';
import { FLAG_QUESTION } from './answer-command.js';
import { RATIONALE_HEADING, renderCallout, renderNote, renderRationale } from './rationale.js';
import { isByPerson, isWorded } from './topics.js';

interface Edit {
  readonly line: number;
  apply(text: string): string;
}

/** Adds an entry's callout and rationale. An answer that they replace stays on record under the new rationale. */
export function writeAnswer(text: string, question: Question, entry: Entry): string {
  const answered = isWorded(question) ? writeNote(text, question.hash, entry) : writeChoice(text, question, entry);
  if (!awaitsPerson(text) || !isByPerson(entry)) return answered;
  // "Do not start until the owner has chosen" becomes a question once no other is open. This answer is what it waited for.
  const known = new Set(findWordedQuestions(text).map(({ hash }) => hash));
  return findWordedQuestions(answered)
    .filter(({ hash, answered }) => !answered && !known.has(hash))
    .reduce((text, { hash }) => writeNote(text, hash, entry), answered);
}

/** Puts an answer below its question in words, in place of any earlier one. */
function writeNote(text: string, hash: string, entry: Entry): string {
  const [first, ...others] = getPage(text).notes.filter((note) => note.hash === hash);
  if (first) {
    const indent = /^\s*/.exec(splitLines(text)[first.start] ?? '')?.[0] ?? '';
    const alone = others.reduceRight((text, { start, end }) => spliceLines(text, start, end, []), text);
    return spliceLines(alone, first.start, first.end, [indent + renderNote(entry, hash)]);
  }
  const { start = 0, end = 0 } = findWordedQuestions(text).find((question) => question.hash === hash) ?? {};
  const { lines, blockAt } = getPage(text);
  const around = blockAt('table', start) ?? blockAt('quote', start);
  const indent =
    blockAt('item', start) && /^\s*(?:(?:[-*+]|\d+[.)]) +)?/.exec(lines[start] ?? '')?.[0].replace(/\S/g, ' ');
  return insertParagraph(text, endOfContent(readOutline(text), around?.end ?? end), [
    (indent ?? '') + renderNote(entry, hash),
  ]);
}

function writeChoice(text: string, question: Question, entry: Entry): string {
  // A section of its own keeps this answer from being read as that of options which someone adds later.
  if (question.id === FLAG_QUESTION) {
    return appendToSection(text, 'Decision', [
      renderCallout(entry),
      '',
      RATIONALE_HEADING,
      '',
      ...renderRationale(entry),
    ]);
  }
  const questions = findQuestions(text);
  const current = questions.find(({ id }) => id === question.id) ?? question;
  const earlier = earlierAnswer(text, questions, current, entry);
  const ratifies = earlier.callouts.length > 0 && current.answered?.label === entry.selected && !entry.supersedes;
  const edits = ratifies
    ? [rationaleEdit(text, current, entry, { ...earlier, callouts: [] })]
    : [rationaleEdit(text, current, entry, earlier), ...earlier.callouts.map(removal), calloutEdit(current, entry)];
  // From the bottom up, so that line numbers hold.
  const edited = edits.toSorted((one, other) => other.line - one.line).reduce((text, edit) => edit.apply(text), text);
  checkReadsBack(edited, questions, current, entry);
  return edited;
}

interface EarlierAnswer {
  readonly callouts: readonly Verdict[];
  readonly rationale: Verdict | undefined;
}

function earlierAnswer(text: string, questions: readonly Question[], question: Question, entry: Entry): EarlierAnswer {
  if (!question.answered) return { callouts: [], rationale: undefined };
  const page = getPage(text);
  const answers = (callouts: Verdict[], rationales: Verdict[]): boolean =>
    assignAnswers({ ...page, callouts, rationales }, questions).has(question);
  return {
    callouts: page.callouts.filter((callout) => answers([callout], [])),
    rationale:
      page.rationales.find(({ text }) => entry.supersedes && text.includes(entry.supersedes)) ??
      page.rationales.find((rationale) => answers([], [rationale])),
  };
}

function calloutEdit({ options, end }: Question, entry: Entry): Edit {
  const option = options.find(({ label }) => label === entry.selected);
  const line = option?.calloutLine ?? Math.max(end, ...options.map(({ calloutLine }) => calloutLine));
  const callout = `${option?.calloutIndent ?? ''}${renderCallout(entry)}`;
  if (!option || option.form === 'row') return { line, apply: (text) => insertParagraph(text, line, [callout]) };
  // Without a blank line after it, the author's next line would join the quote.
  return {
    line,
    apply: (text) => spliceLines(text, line, line, splitLines(text)[line]?.trim() ? [callout, ''] : [callout]),
  };
}

function rationaleEdit(text: string, { options }: Question, entry: Entry, earlier: EarlierAnswer): Edit {
  const lines = renderRationale(entry);
  if (earlier.rationale || earlier.callouts.length > 0) {
    const callouts = earlier.callouts.flatMap(({ text }) => ['', `Its callout read: ${inlineText(text)}`]);
    lines.push('', '#### Earlier Answer', ...callouts);
  }
  if (earlier.rationale) {
    const line = earlier.rationale.start + 1;
    return { line, apply: (text) => insertParagraph(text, line, lines) };
  }
  const outline = readOutline(text);
  const lastOption = options.at(-1)?.start ?? 0;
  const nextSection = outline.headings.find(({ level, start }) => level <= 2 && start > lastOption);
  const line = endOfContent(outline, nextSection?.start ?? outline.lines.length);
  return { line, apply: (text) => insertParagraph(text, line, [RATIONALE_HEADING, '', ...lines]) };
}

function removal({ start, end }: Verdict): Edit {
  return { line: start, apply: (text) => spliceLines(text, start, end, []) };
}

/** An edit that answered a neighbouring question, or hid one, would open the gate too early. */
function checkReadsBack(edited: string, before: readonly Question[], answered: Question, entry: Entry): void {
  const describe = ({ hash, answered }: Question): string =>
    `${hash} ${answered ? (answered.label ?? 'none') : 'open'}`;
  const answer = entry.selected ? { label: entry.selected } : {};
  const expected = before.map((question) => (question === answered ? { ...question, answered: answer } : question));
  if (findQuestions(edited).map(describe).join() === expected.map(describe).join()) return;
  throw new TiebreakError(`the answer to ${answered.id} of ${entry.issue} cannot be written so that it reads back`, {
    remedy: 'Give the question a `##` section of its own, with a heading for each option, and answer again.',
  });
}
