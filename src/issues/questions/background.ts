import { oneLine } from '../../formats/text.js';
import { findQuestions } from './find-questions.js';
import { questionText, readIntro } from './intro.js';
import { getPage, joinSpan } from './page.js';
import { AGENT_HEADING, AGENT_LEAD, lastWordedQuestion, type Question } from './question.js';

/** What a person needs to read of a question, beyond its options. */
export interface Background {
  /** `Question.text` is cut short for lists and for the log. This is not. */
  readonly wording: string;
  /** The Markdown that leads up to it, such as what an agent has found so far. */
  readonly context: string;
}

export function readBackground(text: string, { options, text: short }: Pick<Question, 'options' | 'text'>): Background {
  const page = getPage(text);
  const first = options[0]?.start;
  if (first === undefined) {
    const wording = lastWordedQuestion(text);
    const section = page.headings.findLast((heading) => heading.text.startsWith(AGENT_HEADING));
    if (!wording || !section) return { wording: short, context: '' };
    return {
      wording,
      context: withoutWording(joinSpan(page.lines, { ...section, start: section.start + 1 }), wording),
    };
  }
  const end = page.blockAt('table', first)?.start ?? first;
  const above = findQuestions(text).filter((other) => other.end <= end);
  const start = Math.max((page.headingAt(end - 1)?.start ?? -1) + 1, ...above.map((other) => other.end));
  const lead = joinSpan(page.lines, { start, end });
  const byAgent = lead.split('\n').findLast((line) => line.startsWith(AGENT_LEAD));
  const uncut = short.includes('…') ? questionText(page, readIntro(page, first), (whole) => whole) : short;
  const wording = byAgent?.slice(AGENT_LEAD.length) ?? uncut;
  return { wording, context: withoutWording(lead, wording) };
}

/** Drops a last paragraph that only puts the question. */
function withoutWording(lead: string, wording: string): string {
  const paragraphs = lead.split('\n\n');
  const plain = (text: string): string => oneLine(text).replaceAll('**', '').replace(AGENT_LEAD, '').replace(/:$/, '');
  return plain(paragraphs.at(-1) ?? '') === plain(wording) ? paragraphs.slice(0, -1).join('\n\n') : lead;
}
