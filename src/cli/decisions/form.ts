// The questions of a form. Each throws `Cancelled` on Escape or Ctrl-C.
import { autocomplete, type CANCEL_SYMBOL, confirm, isCancel, select, text } from '@clack/prompts';
import { TiebreakError } from '../../base/errors.js';
import { oneLine } from '../../formats/text.js';
import { printable } from '../output.js';
import { shorten } from '../table.js';

export class Cancelled extends Error {}

/** Throws a TiebreakError for an answer that will not do. */
type Check = (typed: string) => void;

export async function pick<const T extends string>(message: string, choices: readonly [T, string][]): Promise<T> {
  const options = choices.map(([, label], value) => ({ value, label }));
  const [picked] = choices[answered(await select({ message, options }))] ?? [];
  if (picked === undefined) throw new Cancelled();
  return picked;
}

/** Picks from a long list, which typing narrows. The whole label is searched, though only its start may fit. */
export async function search(message: string, choices: readonly [value: string, label: string][]): Promise<string> {
  const searched = new Map(choices.map(([value, label]) => [value, label.toLowerCase()]));
  return answered(
    await autocomplete({
      message,
      options: choices.map(([value, label]) => ({ value, label: fitted(label) })),
      maxItems: 8,
      filter: (typed, { value }) => searched.get(value)?.includes(typed.toLowerCase()) ?? false,
      validate: (picked) => (picked ? undefined : 'Nothing matches that.'),
    }),
  );
}

export async function required(message: string, check?: Check): Promise<string> {
  const validate = (typed = ''): string | undefined => (typed.trim() ? findFault(typed, check) : 'This one is needed.');
  return answered(await text({ message: fitted(message), validate }));
}

export async function optional(message: string, example?: string, check?: Check): Promise<string | undefined> {
  const placeholder = example ? `such as ${example}; Enter to skip` : 'Enter to skip';
  const validate = (typed = ''): string | undefined => (typed.trim() ? findFault(typed.trim(), check) : undefined);
  return answered(await text({ message, placeholder, validate })).trim() || undefined;
}

export async function agrees(message: string): Promise<boolean> {
  return answered(await confirm({ message }));
}

function answered<T>(answer: T | typeof CANCEL_SYMBOL): T {
  if (isCancel(answer)) throw new Cancelled();
  return answer;
}

function findFault(typed: string, check?: Check): string | undefined {
  try {
    check?.(typed);
    return undefined;
  } catch (error) {
    if (error instanceof TiebreakError) return printable(error.diagnostic.message);
    throw error;
  }
}

function fitted(label: string): string {
  return shorten(printable(oneLine(label)), Math.max(20, (process.stdout.columns || 80) - 8));
}
