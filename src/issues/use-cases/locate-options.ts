import type { Project } from '../../project/project.js';
import { findQuestions } from '../questions/find-questions.js';
import type { OptionForm, Question } from '../questions/question.js';
import { readIssue } from '../read-issue.js';

interface Located {
  readonly count: number;
  readonly pattern: string | null;
  readonly heading: string | null;
  /** Lines count from 1, and `end_line` is the option's last. */
  readonly options: { label: string; title: string; text: string; start_line: number; end_line: number }[];
}

interface LocatedQuestion extends Located {
  readonly id: string;
  readonly question: string;
  readonly answered: boolean;
  readonly selected: string | null;
}

/** The top level describes the first open question, else the first of all. */
export interface LocatedOptions extends Located {
  readonly id: string;
  readonly questions: LocatedQuestion[];
}

// little-loops' names, where it has one.
const PATTERNS: Readonly<Record<OptionForm, string>> = {
  heading: 'section_header',
  bold: 'bold_label',
  plain: 'plain_label',
  bullet: 'bullet',
  numbered: 'numbered',
  row: 'table_row',
};
const NOTHING: Located = { count: 0, pattern: null, heading: null, options: [] };

interface Decidability {
  readonly id: string;
  /** Whether any question gives two or more options. A lone option is no choice. */
  readonly decidable: boolean;
  readonly count: number;
  readonly heading: string | null;
  readonly open_questions: number;
}

export async function locateOptions(project: Project, { id }: { readonly id: string }): Promise<LocatedOptions> {
  const questions = findQuestions((await readIssue(project, id)).text).map(located);
  const { count, pattern, heading, options } = questions.find(({ answered }) => !answered) ?? questions[0] ?? NOTHING;
  return { id, count, pattern, heading, options, questions };
}

function located({ id, text, section, options, answered }: Question): LocatedQuestion {
  return {
    id,
    question: text,
    answered: answered !== undefined,
    selected: answered?.label ?? null,
    count: options.length,
    pattern: options[0] ? PATTERNS[options[0].form] : null,
    heading: section || null,
    options: options.map(({ label, title, text, start, end }) => ({
      label: `Option ${label}`,
      title,
      text,
      start_line: start + 1,
      end_line: end,
    })),
  };
}

export async function checkDecidable(project: Project, input: { readonly id: string }): Promise<Decidability> {
  const { id, count, heading, questions } = await locateOptions(project, input);
  return {
    id,
    decidable: count > 0,
    count,
    heading,
    open_questions: questions.filter(({ answered }) => !answered).length,
  };
}
