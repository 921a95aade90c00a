import { UsageError } from '../../../base/errors.js';
import { oneLine } from '../../../formats/text.js';

export interface PersonAnswer {
  /** A label in any case, with or without `Option`; an option's title; or an answer in the person's own words. */
  readonly choose: string;
  readonly reason?: string;
}

/** What a person does when asked: answer, leave the question waiting, or leave all the rest too. */
export type Reply = PersonAnswer | 'later' | 'quit';

interface Labelled {
  readonly label: string;
  readonly title: string;
}

const LABEL = /^(?:(?:option|approach|alternative|choice)[ -]?)?\(?([a-z]|\d{1,2})[).:]?$/i;
const LABEL_AND_TITLE = /^(?:option |approach )?\(?([a-z]|\d{1,2})(?:[).:]| [—–-]) (.+)$/i;
// `BB`, `B2`, `optoin B`: a slip of the hand rather than an answer.
const GARBLED_LABEL = /^(?:([a-z])\1|[a-z]\d|op[a-z]{1,5} \S{1,2})$/i;

/** The label in `b`, `(B)` or `Option B`. */
export function labelIn(typed: string): string | undefined {
  return LABEL.exec(oneLine(typed))?.[1]?.toUpperCase();
}

/** The option that a person means, or else their words. What looks like a label but is none of these is refused. */
export function choiceOf<T extends Labelled>(
  question: { id: string; options: readonly T[] },
  typed: string,
): T | string {
  const { id, options } = question;
  const text = oneLine(typed);
  const [, prefix, rest] = LABEL_AND_TITLE.exec(text) ?? [];
  const hasTitle = ({ title }: T, words = ''): boolean => title !== '' && title.toLowerCase() === words.toLowerCase();
  const option =
    options.find(({ label }) => label === labelIn(text)) ??
    options.find((option) => hasTitle(option, text)) ??
    options.find((option) => option.label === prefix?.toUpperCase() && hasTitle(option, rest));
  if (option) return option;
  if (text !== '' && !labelIn(text) && !GARBLED_LABEL.test(text)) return text;
  if (options.length === 0) {
    throw new UsageError(`"${text}" names no option, as the issue lists none`, { remedy: 'Give the answer in words.' });
  }
  throw new UsageError(`"${text}" is not an option of ${id}`, {
    remedy: `Choose one of ${options.map(({ label }) => label).join(', ')}, or give another answer in words.`,
  });
}
