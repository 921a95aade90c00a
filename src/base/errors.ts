import { type Diagnostic, formatDiagnostic } from './diagnostics.js';

/** Gives an input field's name as the caller knows it: a flag on the command line, a key in MCP and the app. */
export type NameField = (field: string) => string;

/** Words that mention an input field are a function, so that each view can name the field its own way. */
type Words = string | ((name: NameField) => string);

type Place = Omit<Diagnostic, 'message' | 'remedy'> & { readonly remedy?: Words };

/** A failure that the user can act on. It is shown as its message, never with a stack trace. */
export class TiebreakError extends Error {
  override readonly name: string = 'TiebreakError';
  /** It names input fields as flags, and so does `message`. */
  readonly diagnostic: Diagnostic;
  readonly #describe: (name: NameField) => Diagnostic;

  constructor(cause: Words, { remedy, ...place }: Place = {}) {
    const describe = (name: NameField): Diagnostic => {
      const say = (words: Words): string => (typeof words === 'string' ? words : words(name));
      return { ...place, ...(remedy !== undefined && { remedy: say(remedy) }), message: say(cause) };
    };
    const diagnostic = describe(flagName);
    super(formatDiagnostic(diagnostic));
    this.diagnostic = diagnostic;
    this.#describe = describe;
  }

  /** The diagnostic for a caller that has its own names for the input fields. */
  describe(name: NameField): Diagnostic {
    return this.#describe(name);
  }
}

export function flagName(field: string): string {
  return `--${field.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
}

/** The call itself was wrong: an unknown flag, a missing argument, a value out of range. */
export class UsageError extends TiebreakError {
  override readonly name: string = 'UsageError';
}

/** What the caller saw is no longer what the files hold, so nothing was written. */
export class ChangedError extends TiebreakError {
  override readonly name: string = 'ChangedError';
}

/** The code of a Node system error, such as `ENOENT`. */
export function errorCode(error: unknown): string | undefined {
  // Not `instanceof Error`: the timeout of a vm script is an error of that script's own context.
  const code = typeof error === 'object' && error !== null && 'code' in error ? error.code : undefined;
  return typeof code === 'string' ? code : undefined;
}

export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
