import type { RefineReply } from '../../../formats/generated/refine-reply.js';
import type { Repository } from '../../../issues/index.js';
import {
  appendToSection,
  coverage,
  findQuestions,
  openQuestions,
  paragraphs,
  quoted,
  quotedAndChecked,
} from '../../../issues/index.js';
import { hasRecordedAnswer } from '../../raise-flag.js';

const LABELS = 'ABCDEF';

interface Deposit {
  readonly reply: RefineReply;
  readonly repository: Repository;
  /** The flag is set and no open options explain it. Only then may an issue that has been decided get a new question. */
  readonly wanted: boolean;
}

/** Adds a model's options as ordinary text, for people to edit and for decide to answer. */
export function depositOptions(text: string, { reply, repository, wanted }: Deposit): string {
  const options = reply.options
    .filter(({ title }, index, all) => title.trim() && all.findIndex((other) => other.title === title) === index)
    .slice(0, LABELS.length);
  const existing = findQuestions(text);
  if (options.length < 2 || existing.some(({ answered }) => !answered)) return text;
  const isKnown = (title: string): boolean =>
    existing.some((question) => question.options.some((option) => coverage(title, option.text) >= 0.8));
  if (hasRecordedAnswer(text) && (!wanted || options.every(({ title }) => isKnown(title)))) return text;

  const written = options.map(({ title, description }, index) => {
    const name = quoted(title.replace(/^\W*option \w\b\W*(?=\S)/i, '')).replace(/[.:]$/, '');
    return [`**Option ${LABELS[index]}**: ${name}. ${quotedAndChecked(repository, description)}`.trimEnd()];
  });
  const question = quoted(reply.question) || 'Which approach should be taken?';
  const lines = paragraphs(['### Choice to Make'], [`Question: ${question}`], ...written);
  const deposited = appendToSection(text, 'Proposed Solution', lines);
  // Whatever the model wrote, the result must read back as this one question, unanswered.
  const [added, ...others] = openQuestions(deposited);
  return added?.options.length === options.length && others.length === 0 ? deposited : text;
}
