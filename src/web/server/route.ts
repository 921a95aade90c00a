// A route is a thin view of a use case, and takes no field that its schema does not name.
import { UsageError } from '../../base/errors.js';
import { type Input, parseInput, readTyped, type Schema } from '../../base/input.js';
import { isRecord } from '../../base/records.js';
import type { Project } from '../../project/project.js';

export interface Route<S extends Schema = Schema, Output extends object = object> {
  readonly input: S;
  /** Checks the data, and gives the call to make with it. */
  accept(data: object): (project: Project) => Output | Promise<Output>;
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
