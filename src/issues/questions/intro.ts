import { readLabel, shortened } from './labels.js';
import { LIST_MARK } from './markers.js';
import type { Page } from './page.js';

/** What stands above the first option of a run. */
export interface Intro {
  /** The paragraph directly above, on one line; empty when a heading or another option stands there. */
  readonly paragraph: string;
  readonly start: number;
  /** The nearest heading above that is no option. */
  readonly heading: string;
}

const GENERIC_HEADING =
  /^(?:proposed |possible |design |solution |implementation |open |fix )?(?:solutions?|fix|changes?|options?|approach(?:es)?|alternatives|questions?|decisions?|steps|design|summary|codebase research|integration map|expected behaviou?r)\b(?![^?]*\?)(?!.{0,4}[:—–] \w)/i;
const QUESTION_LEAD =
  /^\W*(?:open |design |sub-)?(?:question|decision|q)(?: point| needed| required)?\s?#?\d*\W{0,3}[:.—–(]/i;
const READ_LENGTH = 2000;

export function readIntro(page: Page, line: number): Intro {
  const top = page.blockAt('table', line)?.start ?? line;
  let end = top;
  while (end > 0 && page.lines[end - 1]?.trim() === '') end--;
  const start = page.blockAt('paragraph', end - 1)?.start ?? end;
  const paragraph = page.prose
    .slice(start, end)
    .join(' ')
    .slice(-READ_LENGTH)
    .replace(LIST_MARK, '')
    .replace(/\s+/g, ' ')
    .trim();
  const isOption = readLabel((page.prose[start] ?? '').replace(LIST_MARK, '').trim())?.separated === true;
  return {
    paragraph: isOption ? '' : paragraph,
    start: isOption ? top : Math.min(start, top),
    heading: headingAbove(page, top),
  };
}

/** True when a text puts a question, by its mark or by a lead such as "Decision 2:". */
export function asks(text: string): boolean {
  return QUESTION_LEAD.test(text) || /\?[*_)~]{0,3}(?:\s|$)|？/.test(text.replace(/`[^`]*`/g, ''));
}

/** True for a heading such as "Proposed Solution", which names no topic. */
export function isGeneric(heading: string): boolean {
  return GENERIC_HEADING.test(heading);
}

/** The question in the author's words where there are any, else the subject of the issue. */
export function questionText(page: Page, { paragraph, heading }: Intro, cut = shortened): string {
  const sentences = paragraph.replace(/\*\*/g, '').split(/(?<=[.?!])\s(?=[A-Z])/);
  const subject = page.headings.find(({ level }) => level === 1)?.text.replace(/^[A-Z]+-\d+[\s:—–-]+/i, '');
  const text =
    sentences.findLast((sentence) => asks(sentence)) ??
    (heading !== '' && !isGeneric(heading) ? heading : undefined) ??
    (subject ? `Which option for "${cut(subject, 160)}"?` : 'Which option?');
  return cut(text.replace(/:$/, ''), 200);
}

function headingAbove(page: Page, line: number): string {
  const own = page.headingAt(line);
  let heading = own?.start === line ? page.headingAt(line - 1) : own;
  const level = own?.start === line ? own.level : 7;
  // `#### Question` may stand above `### Option A`, but a heading within an earlier option is not about this one.
  while (heading && (readLabel(heading.text) || (heading.level > level && !asks(heading.text)))) {
    heading = page.headingAt(heading.start - 1);
  }
  return heading && heading.level > 1 ? heading.text.slice(0, READ_LENGTH) : '';
}
