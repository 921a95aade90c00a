// A tool is a thin view of a use case. Its arguments are the use case's input fields, in snake case.

import { dirname, isAbsolute, relative, resolve, sep } from 'node:path';
import type { StandardSchemaWithJSON } from '@modelcontextprotocol/server';
import { errorMessage, UsageError } from '../base/errors.js';
import { type Field, type Input, parseInput, type Schema } from '../base/input.js';
import { LIMITS } from '../base/limits.js';
import { isRecord } from '../base/records.js';
import { fs } from '../platform/fs.js';
import { type Project, relativePath } from '../project/project.js';

const MOST_IN_A_LIST = 50;

interface Call {
  /** Opened for this call alone. */
  readonly project: Project;
  /** What the client calls itself. */
  readonly client: string;
}

export interface Tool<S extends Schema = Schema> {
  readonly name: string;
  readonly title: string;
  /** Written for the model that chooses among the tools. */
  readonly description: string;
  readonly input: S;
  /** It adds to the project's files. Calling it again with the same arguments must add nothing. */
  readonly writes?: boolean;
  /** It may call a server that the project's config names. */
  readonly reachesOut?: boolean;
  run(input: Input<S>, call: Call): Promise<object>;
}

/** Gives `run` the type of the tool's own input. */
export function defineTool<S extends Schema>(tool: Tool<S>): Tool {
  return tool as unknown as Tool;
}

export function argumentName(field: string): string {
  return field.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`);
}

/** The schema in the form that the SDK both lists and checks calls against. */
export function toStandardSchema(input: Schema): StandardSchemaWithJSON<object, object> {
  const schema = withLimits(input);
  // The round trip drops the keys that are undefined.
  const jsonSchema = (): Record<string, unknown> => JSON.parse(JSON.stringify(toJsonSchema(schema)));
  return {
    '~standard': {
      version: 1,
      vendor: 'tiebreak',
      jsonSchema: { input: jsonSchema, output: jsonSchema },
      validate(data) {
        try {
          return { value: trimRequired(schema, parseInput(schema, isRecord(data) ? data : {}, argumentName)) };
        } catch (error) {
          return { issues: [{ message: errorMessage(error) }] };
        }
      },
    },
  };
}

/** A model can send any amount, so each text and list has a bound here even where the use case sets none. */
function withLimits(schema: Schema): Schema {
  const limit = (field: Field): Field => {
    if (field.items) return { ...field, items: withLimits(field.items) };
    if (field.choices) return field;
    if (field.kind === 'text') return { max: LIMITS.titleCharacters, ...field };
    if (field.kind === 'list') return { max: MOST_IN_A_LIST, maxEach: LIMITS.titleCharacters, ...field };
    return field.kind === 'pairs' ? { maxEach: LIMITS.titleCharacters, ...field } : field;
  };
  return Object.fromEntries(Object.entries(schema).map(([key, field]) => [key, limit(field)]));
}

function trimRequired(schema: Schema, input: object): object {
  const trim = (key: string, value: unknown): unknown => {
    const { items, required } = schema[key] ?? {};
    if (items && Array.isArray(value)) return value.map((item) => trimRequired(items, item));
    return required && typeof value === 'string' ? value.trim() : value;
  };
  return Object.fromEntries(Object.entries(input).map(([key, value]) => [key, trim(key, value)]));
}

function toJsonSchema(schema: Schema): Record<string, unknown> {
  const fields = Object.entries(schema).map(([key, field]) => [argumentName(key), field] as const);
  const required = fields.flatMap(([name, field]) => (field.required ? name : []));
  return {
    type: 'object',
    properties: Object.fromEntries(
      fields.map(([name, field]) => [
        name,
        { ...describeType(field), description: field.help, default: field.default },
      ]),
    ),
    ...(required.length > 0 && { required }),
    additionalProperties: false,
  };
}

function describeType({ kind, choices, items, required, min, max, maxEach }: Field): object {
  const text = { type: 'string', enum: choices, maxLength: maxEach };
  if (kind === 'text') return { ...text, minLength: required && !choices ? 1 : min, maxLength: max };
  if (kind === 'pairs') return { type: 'object', additionalProperties: text };
  if (kind !== 'list' && kind !== 'objects') return { type: kind, minimum: min, maximum: max };
  return { type: 'array', items: items ? toJsonSchema(items) : text, minItems: min, maxItems: max };
}

/** A path or glob as the log gives it: from the root. It need not exist, but may not lead out, even through a link. */
export function pathInside(project: Project, typed: string): string {
  const path = resolve(project.root, typed.replaceAll('\\', '/'));
  const real = withLinksResolved(path);
  if (leaves(project, real)) {
    throw new UsageError('it is outside the project', { path: typed, remedy: "Give a path from the project's root." });
  }
  // A client may know the root by the name of a link to it.
  return relativePath(project, leaves(project, path) ? real : path) || '.';
}

function leaves({ root }: Project, path: string): boolean {
  const way = relative(root, path);
  return way.split(sep)[0] === '..' || isAbsolute(way);
}

function withLinksResolved(path: string): string {
  let existing = path;
  while (!fs.existsSync(existing) && existing !== dirname(existing)) existing = dirname(existing);
  return resolve(fs.realpathSync(existing), relative(existing, path));
}
