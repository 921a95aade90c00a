import { TiebreakError } from '../base/errors.js';
import { ownValue } from '../base/records.js';

interface SchemaError {
  readonly instancePath: string;
  readonly keyword: string;
  readonly params: Readonly<Record<string, unknown>>;
  readonly message?: string;
}

/** One file of `schemas/`, as the build generates it into `generated/`. */
export interface Format<T> {
  readonly name: string;
  /** Fills in the schema's defaults as it checks. */
  readonly validate: ((value: unknown) => value is T) & { errors?: readonly SchemaError[] | null };
  schema(): Record<string, unknown>;
}

/** Every way in which a value breaks the format, in words; empty when it is valid. */
export function schemaFaults<T>(format: Format<T>, value: unknown): string[] {
  if (format.validate(value)) return [];
  const errors = (format.validate.errors ?? []).filter(({ keyword }) => keyword !== 'if');
  return [...new Set(errors.map((error) => describe(error, value)))];
}

/** Returns the value with its type, or throws an error that names the file and each fault. */
export function checked<T>(format: Format<T>, value: unknown, path: string): T {
  if (format.validate(value)) return value;
  throw new TiebreakError(schemaFaults(format, value).slice(0, 5).join('; '), {
    path,
    remedy: `Correct it to match schemas/${format.name}.schema.json.`,
  });
}

function describe({ instancePath, keyword, params, message }: SchemaError, root: unknown): string {
  const keys = instancePath
    .split('/')
    .slice(1)
    .map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'));
  const name = (...more: unknown[]): string => [...keys, ...more].join('.') || 'the top level';
  if (keyword === 'required') return `${name(params.missingProperty)} is missing`;
  if (keyword === 'additionalProperties') return `${name(params.additionalProperty)} is not a known key`;
  const found = (JSON.stringify(keys.reduce(ownValue, root)) ?? 'nothing').replace(/(?<=^.{60}).+/s, '…');
  const expected = Array.isArray(params.allowedValues) ? `must be one of ${params.allowedValues.join(', ')}` : message;
  return `${name()} ${expected}, not ${found}`;
}
