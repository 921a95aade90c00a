import type { AgentQuestion } from '../../../formats/generated/question.js';
import { readOutline } from '../../../formats/markdown.js';
import { splitLines } from '../../../formats/text.js';
import type { Question } from '../../../issues/index.js';
import { AGENT_HEADING, AGENT_LEAD, appendToSection, findQuestions } from '../../../issues/index.js';
import { paragraphs, quoted, quotedUpTo } from '../wording.js';

const LONGEST_PART = 4000;

interface Worded {
  readonly question: string;
  readonly context: string;
  /** Each on one line. */
  readonly options: readonly string[];
}

/** Adds an agent's question to an issue, as text that can neither answer nor hide any question. */
export function writeQuestion(text: string, asked: AgentQuestion): string {
  const { question, context, options } = worded(asked);
  const count = readOutline(text).headings.filter((heading) => heading.text.startsWith(AGENT_HEADING)).length;
  const title = count === 0 ? AGENT_HEADING : `${AGENT_HEADING} (${count + 1})`;
  const written = (...lines: string[]): string =>
    appendToSection(
      text,
      title,
      paragraphs(context ? [`Found so far: ${context}`] : [], ...lines.map((line) => [line])),
    );
  if (options.length >= 2) {
    const labelled = options.map((option, index) => `**Option ${String.fromCharCode(65 + index)}**: ${option}`);
    const withOptions = written(AGENT_LEAD + question, ...labelled);
    if (readsBack(findQuestions(text), findQuestions(withOptions), options.length)) return withOptions;
  }
  // Options much like those of an answered question would be read as a note on it. They are answered in words.
  return written(...(options.length > 0 ? [`Ways that it sees: ${options.join(' / ')}`] : []), AGENT_LEAD + question);
}

export function holdsQuestion(text: string, asked: AgentQuestion): boolean {
  return splitLines(text).includes(AGENT_LEAD + worded(asked).question);
}

export function holdsOptions(text: string, asked: AgentQuestion): boolean {
  return worded(asked).options.every((option) => text.includes(option));
}

function worded({ question, context, options }: AgentQuestion): Worded {
  const lines = (options ?? []).map((option) => {
    const { title, description } = typeof option === 'string' ? { title: option, description: '' } : option;
    const name = quoted(title.replace(/^\W*option \w\b\W*(?=\S)/i, '')).replace(/[.:]$/, '');
    return [name, quotedUpTo(LONGEST_PART, description ?? '')].filter(Boolean).join('. ');
  });
  return {
    question: quotedUpTo(LONGEST_PART, question) || 'How should the work go on?',
    context: quotedUpTo(LONGEST_PART, context ?? ''),
    options: [...new Set(lines)].filter(Boolean),
  };
}

function readsBack(before: readonly Question[], after: readonly Question[], options: number): boolean {
  const standing = (questions: readonly Question[]): string =>
    JSON.stringify(questions.map(({ hash, answered }) => [hash, answered]));
  const added = after.at(-1);
  return standing(after.slice(0, -1)) === standing(before) && !added?.answered && added?.options.length === options;
}
