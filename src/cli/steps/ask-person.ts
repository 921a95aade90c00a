import { isCancel, select, text } from '@clack/prompts';
import { errorMessage, UsageError } from '../../base/errors.js';
import { oneLine } from '../../formats/text.js';
import type { OptionReport, QuestionReport } from '../../workflow/index.js';
import { hasTellingScores, parseChoice, type Reply } from '../../workflow/index.js';
import { printable } from '../output.js';
import { shorten } from '../table.js';

// No label looks like either.
const IN_WORDS = 'in words';
const LATER = 'later';

/** Lets a person answer with the arrow keys. Escape and Ctrl-C quit. */
export async function askPerson(question: QuestionReport): Promise<Reply> {
  const { options, suggested } = question;
  const picked = await select({
    message: suggested ? `The scores favour Option ${suggested}. Confirm it, or pick another.` : 'What is your answer?',
    options: [
      ...options.map((option) => ({ value: option.label, label: formatLabel(option, hasTellingScores(options)) })),
      { value: IN_WORDS, label: options.length > 0 ? 'None of these: type an answer' : 'Type an answer' },
      { value: LATER, label: 'Leave it waiting' },
    ],
    // A stray Enter must not decide what the scores left open.
    initialValue: suggested ?? LATER,
  });
  if (isCancel(picked)) return 'quit';
  if (picked === LATER) return LATER;
  const choose =
    picked === IN_WORDS
      ? await text({ message: 'Your answer', validate: (typed) => findFault(question, typed) })
      : picked;
  if (isCancel(choose)) return 'quit';
  const agrees = picked === suggested;
  const reason = await text({ message: 'Why?', placeholder: agrees ? 'Enter to go by the scores' : 'Enter to skip' });
  if (isCancel(reason)) return 'quit';
  return { choose, reason: oneLine(reason) || (agrees ? 'Confirmed the option that scored highest.' : undefined) };
}

/** Puts a list of texts from files to a person, and gives the position of the one picked. */
export async function pickFrom(
  message: string,
  labels: readonly string[],
  exit: string,
  first = 0,
): Promise<number | undefined> {
  const options = [...labels, exit].map((label, value) => ({ value, label: fitted(label) }));
  const picked = await select({ message, options, initialValue: first });
  return isCancel(picked) || picked === labels.length ? undefined : picked;
}

function formatLabel({ label, title, total, vetoes }: OptionReport, showsScore: boolean): string {
  const notes = [total === null || !showsScore ? [] : `${total}/12`, vetoes.length > 0 ? 'vetoed' : []]
    .flat()
    .join(', ');
  return fitted(notes === '' ? `${label}  ${title}` : `${label} (${notes})  ${title}`);
}

function fitted(text: string): string {
  return shorten(printable(text), Math.max(20, (process.stdout.columns || 80) - 8));
}

function findFault(question: QuestionReport, typed = ''): string | undefined {
  try {
    parseChoice(question, typed);
    return undefined;
  } catch (error) {
    if (error instanceof UsageError) return printable(errorMessage(error));
    throw error;
  }
}
