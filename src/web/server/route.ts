// A route is a thin view of a use case, and takes no field that its schema does not name.

import type { Context } from 'hono';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import { type Diagnostic, formatDiagnostic } from '../../base/diagnostics.js';
import { ChangedError, errorCode, errorMessage, TiebreakError, UsageError } from '../../base/errors.js';
import { type Input, parseInput, readTyped, type Schema } from '../../base/input.js';
import { isRecord } from '../../base/records.js';
import type { Project } from '../../project/project.js';
import { FIELD_LABELS } from '../field-labels.js';

export interface Route<S extends Schema = Schema, Output extends object = object> {
  readonly input: S;
  /** Checks the data, and gives the call to make with it. */
  accept(data: object): (project: Project) => Output | Promise<Output>;
}

/** The body of any other reply: 400 bad input, 401 no token, 403, 404, 409 changed meanwhile, 413, 422 refused, 500. */
export interface Failure {
  readonly error: Diagnostic;
}

export function route<S extends Schema, Output extends object>(
  input: S,
  run: (project: Project, input: Input<S>) => Output | Promise<Output>,
): Route<S, Output> {
  return {
    input,
    accept(data) {
      const checked = parseInput(input, data);
      return (project) => run(project, checked);
    },
  };
}

/** A query string holds only text, so numbers and booleans are read from it first. An empty value counts as absent. */
export function readQuery({ input }: Route, query: URLSearchParams): object {
  const given = [...new Set(query.keys())].map((name) => {
    const field = Object.hasOwn(input, name) ? input[name] : undefined;
    const values = query.getAll(name).filter((value) => value !== '');
    const [value] = values;
    if (value === undefined || !field) return [name, value];
    return [name, field.kind === 'list' || values.length > 1 ? values : readTyped(field, value)];
  });
  return Object.fromEntries(given);
}

export function readBody(body: string): object {
  try {
    const value: unknown = JSON.parse(body);
    if (isRecord(value)) return value;
  } catch {
    // Refused below, like any other body that is no object.
  }
  throw new UsageError('the request is not a JSON object');
}

/** JSON for the page's own calls, and plain words for a person who opened an address. */
export function refuse(context: Context, status: ContentfulStatusCode, error: Diagnostic): Response {
  if (context.req.path.startsWith('/api/')) return context.json({ error } satisfies Failure, status);
  return context.text(`Tiebreak: ${formatDiagnostic(error)}\n`, status);
}

/** The reply to something thrown. `onError` hears of what is no fault of the caller's. */
export function refuseFor(context: Context, error: unknown, onError: (error: unknown) => void): Response {
  if (error instanceof ChangedError) {
    return refuse(context, 409, { ...error.diagnostic, remedy: 'Nothing was written. Look at it as it now stands.' });
  }
  if (error instanceof TiebreakError) {
    const diagnostic = error.describe(nameField);
    return refuse(context, error instanceof UsageError ? 400 : 422, diagnostic);
  }
  onError(error);
  const remedy = errorCode(error) === undefined ? 'This is a fault in Tiebreak.' : undefined;
  return refuse(context, 500, { message: errorMessage(error), remedy });
}

function nameField(field: string): string {
  const label = new Map(Object.entries(FIELD_LABELS)).get(field);
  return label ? `"${label}"` : field;
}
