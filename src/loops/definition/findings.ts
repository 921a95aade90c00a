import { formatDiagnostic } from '../../base/diagnostics.js';
import { isWithinEdits } from '../../base/edit-distance.js';
import { TiebreakError } from '../../base/errors.js';
import { LIMITS } from '../../base/limits.js';
import type { Violation } from '../loop.js';
import type { LoopFile } from './find-loop.js';
import { type Keys, placeAt } from './places.js';

/** Text within a value, whose own line is then given. `earlier` occurrences of it are passed over. */
interface Near {
  readonly text: string;
  readonly earlier?: number;
}

/** Records violations against the keys of one piece of data. */
export interface Findings {
  readonly all: Violation[];
  error(keys: Keys, message: string, near?: Near): void;
  warn(keys: Keys, message: string, near?: Near): void;
  /** The same list, for keys of other data, which messages show under `prefix`. */
  about(data: unknown, prefix?: Keys): Findings;
  hasErrors(): boolean;
}

export function findingsIn(file: LoopFile, all: Violation[] = [], data?: unknown, prefix: Keys = []): Findings {
  const add = (severity: Violation['severity']) => (keys: Keys, message: string, near?: Near) => {
    // An error must get through even then, since it is what refuses the loop.
    if (all.length >= LIMITS.loopViolations && (severity === 'warning' || all.some(isError))) return;
    const place = placeAt(data, keys) ?? { file, line: 1 };
    const line = place.line + (near ? linesBefore(near, place.source) : 0);
    all.push({ severity, path: [...prefix, ...keys].join('.'), message, file: place.file.shown, line });
  };
  return {
    all,
    error: add('error'),
    warn: add('warning'),
    about: (other, otherPrefix) => findingsIn(file, all, other, otherPrefix),
    hasErrors: () => all.some(isError),
  };
}

export function isError({ severity }: Violation): boolean {
  return severity === 'error';
}

function linesBefore({ text, earlier = 0 }: Near, source = ''): number {
  const pieces = source.split(text, earlier + 2);
  if (pieces.length < earlier + 2) return 0;
  return pieces.slice(0, -1).join(text).split('\n').length - 1;
}

/** A file that cannot be read or parsed, as a violation. */
export function violationFrom(error: unknown, file: LoopFile): Violation {
  if (!(error instanceof TiebreakError)) throw error;
  const { message, remedy, path = file.shown, line = 1 } = error.diagnostic;
  return { severity: 'error', path: '', message: formatDiagnostic({ message, remedy }), file: path, line };
}

/** A sentence that gives the nearest known name; else `otherwise`. */
export function suggestion(typed: string, known: Iterable<string>, otherwise: string): string {
  const edits = typed.length > 5 ? 2 : 1;
  for (const name of known) {
    if (isWithinEdits(edits, typed.toLowerCase(), name.toLowerCase())) return `Did you mean "${name}"?`;
  }
  return otherwise;
}

/** As `suggestion`, falling back on a list of what there is. */
export function choices(typed: string, known: readonly string[]): string {
  const listed = `${known.slice(0, 30).join(', ')}${known.length > 30 ? '…' : ''}`;
  return suggestion(typed, known, known.length === 0 ? 'There are none.' : `Use one of ${listed}.`);
}
