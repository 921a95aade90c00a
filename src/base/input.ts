// The input of a use case, defined once. The CLI makes its flags and help from it, MCP its JSON Schema, and the app
// checks requests against it. It is plain data, so that a quick command loads no schema library.
import { UsageError } from './errors.js';
import { isRecord } from './records.js';

/** The fields by their names in camel case. `--check-command` and MCP's `check_command` are both `checkCommand`. */
export type Schema = Readonly<Record<string, Field>>;

/** The type that a schema describes. A field is present if it is required or has a default. */
export type Input<S extends Schema> = {
  readonly [Key in keyof S as S[Key] extends Present ? Key : never]: Value<S[Key]>;
} & {
  readonly [Key in keyof S as S[Key] extends Present ? never : Key]?: Value<S[Key]>;
};

type Present = { readonly required: true } | { readonly default: unknown };
type Value<F extends Field> = NonNullable<F['type']>;

export interface Field<T = unknown> extends Options {
  readonly kind: 'text' | 'list' | 'boolean' | 'integer' | 'number' | 'pairs' | 'objects';
  /** A phrase for `--help`, and for the model that reads an MCP tool. */
  readonly help: string;
  readonly required?: boolean;
  readonly default?: unknown;
  /** All that a text, or an item of a list, may be. */
  readonly choices?: readonly string[];
  /** The fields of each item of `objects`. */
  readonly items?: Schema;
  /** Never set. It carries the value's type. */
  readonly type?: T;
}

interface Options {
  /** Bounds on a number, on the length of a text, or on the count of items. */
  readonly min?: number;
  readonly max?: number;
  /** The most characters in each text of a list or of pairs. */
  readonly maxEach?: number;

  // The rest shape the command line only.
  /** It is an argument, not a flag. */
  readonly positional?: boolean;
  /** The value's name in the help: `id` gives `--issue <id>`. */
  readonly takes?: string;
  /** The letter of a short flag. */
  readonly short?: string;
  /** The flag's or argument's name, where it is not the field's. */
  readonly name?: string;
  /** The heading that it stands under in the help. */
  readonly group?: string;
  /** The help of a `--no-` flag that sets it to false. */
  readonly negated?: string;
  /** A field that must not be given with it. */
  readonly conflicts?: string;
  /** Refuses a second use of the flag, where keeping only the last would guard less than was asked. */
  readonly once?: boolean;
  /** Each word given for a list is one item, which may hold commas. */
  readonly whole?: boolean;
  /** A choice may be typed in any letter case, and with `-` for `_`. */
  readonly anyCase?: boolean;
}

function ofKind<T>(kind: Field['kind'], defaults?: Options): (help: string, options?: Options) => Field<T> {
  return (help, options) => ({ kind, help, ...defaults, ...options });
}

export const field = {
  text: ofKind<string>('text'),
  list: ofKind<readonly string[]>('list'),
  boolean: ofKind<boolean>('boolean'),
  integer: ofKind<number>('integer', { min: 0 }),
  number: ofKind<number>('number'),
  /** Texts by key. Like `objects`, it can only be given as JSON. */
  pairs: ofKind<Readonly<Record<string, string>>>('pairs'),
  oneOf<const T extends string>(choices: readonly T[], help: string, options?: Options): Field<T> {
    return { kind: 'text', choices, help, ...options };
  },
  someOf<const T extends string>(choices: readonly T[], help: string, options?: Options): Field<readonly T[]> {
    return { kind: 'list', choices, help, ...options };
  },
  objects<S extends Schema>(items: S, help: string, options?: Options): Field<readonly Input<S>[]> {
    return { kind: 'objects', items, help, ...options };
  },
};

export function required<T>(base: Field<T>): Field<T> & { readonly required: true } {
  return { ...base, required: true };
}

export function optional<T>(base: Field<T>): Field<T> {
  return { ...base, required: false };
}

/** Required, and an argument on the command line. */
export function argument<T>(base: Field<T>): Field<T> & { readonly required: true } {
  return { ...base, required: true, positional: true };
}

/** The view fills in the default, so a direct caller must give the value. */
export function withDefault<T>(base: Field<T>, value: NoInfer<T>): Field<T> & { readonly default: T } {
  return { ...base, default: value };
}

/** Puts the fields under a heading in the command's help. */
export function grouped<S extends Schema>(group: string, schema: S): S {
  return Object.fromEntries(Object.entries(schema).map(([key, one]) => [key, { ...one, group }])) as Schema as S;
}

/** The part of a schema that a view offers. A field added to the use case later stays out until it is named here. */
export function pick<S extends Schema, Key extends keyof S & string>(schema: S, ...keys: Key[]): Pick<S, Key> {
  return Object.fromEntries(keys.map((key) => [key, schema[key]])) as Pick<S, Key>;
}

/** Checks data from outside against a schema. `name` gives the key under which the view takes each field. */
export function parseInput<S extends Schema>(schema: S, data: object, name = (key: string): string => key): Input<S> {
  const names = Object.keys(schema).map(name);
  const remedy = `It takes ${names.join(', ') || 'no input'}.`;
  const given = new Map<string, unknown>(Object.entries(data));
  const stray = [...given.keys()].find((key) => !names.includes(key));
  if (stray !== undefined) throw new UsageError(`there is no field ${stray}`, { remedy });
  const entries = Object.entries(schema).flatMap(([key, one]) => {
    const value = given.get(name(key)) === undefined ? one.default : given.get(name(key));
    if (value === undefined && one.required) throw new UsageError(`the input lacks ${name(key)}`, { remedy });
    if (value === undefined) return [];
    if (!isValid(one, value)) throw new UsageError(`${name(key)} must be ${describeValue(one)}`);
    if (one.required && typeof value === 'string' && value.trim() === '') throw new UsageError(`${name(key)} is empty`);
    const { items } = one;
    return [[key, items && Array.isArray(value) ? value.map((item) => parseInput(items, item, name)) : value]];
  });
  return Object.fromEntries(entries);
}

export function isValid({ kind, choices, min = -Infinity, max = Infinity, maxEach }: Field, value: unknown): boolean {
  const inRange = (size: number): boolean => size >= min && size <= max;
  const isText = (text: unknown): text is string =>
    typeof text === 'string' &&
    text.length <= (maxEach ?? Infinity) &&
    (choices?.includes(text) ?? !text.includes('\0'));
  if (kind === 'text') return isText(value) && inRange(value.length);
  if (kind === 'boolean') return typeof value === 'boolean';
  if (kind === 'integer') return Number.isSafeInteger(value) && inRange(Number(value));
  if (kind === 'number') return Number.isFinite(value) && inRange(Number(value));
  if (kind === 'pairs') return isRecord(value) && Object.entries(value).flat().every(isText);
  return (
    Array.isArray(value) && inRange(value.length) && value.every((one) => (kind === 'list' ? isText : isRecord)(one))
  );
}

/** What a field takes, such as "a whole number, 1 or more". */
export function describeValue({ kind, choices, min, max, maxEach }: Field): string {
  const range = max === undefined ? `${min} or more` : min === undefined ? `at most ${max}` : `from ${min} to ${max}`;
  const bounds = (unit = ''): string => (min === undefined && max === undefined ? '' : `, ${range}${unit}`);
  const texts = choices?.join(', ') ?? (maxEach ? `texts of at most ${maxEach} characters` : 'texts');
  return {
    text: choices ? `one of ${texts}` : `text with no NUL character${bounds(' characters')}`,
    list: `a list of ${texts}${bounds(' in all')}`,
    boolean: 'true or false',
    integer: `a whole number${bounds()}`,
    number: `a number${bounds()}`,
    pairs: `an object of ${texts}`,
    objects: `a list of objects${bounds(' in all')}`,
  }[kind];
}

/** Reads a number or a boolean from a command line or a query string. Other text is left for the check to refuse. */
export function readTyped({ kind }: Field, text: string): unknown {
  if (kind === 'integer' && /^\d+$/.test(text)) return Number(text);
  if (kind === 'number' && text.trim() !== '') return Number(text);
  return kind === 'boolean' && (text === 'true' || text === 'false') ? text === 'true' : text;
}
