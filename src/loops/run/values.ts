// Gives declared types to values that come as text: a loop's parameters and a step's arguments.

import { TiebreakError } from '../../base/errors.js';
import { ownValue } from '../../base/records.js';
import type { StepArguments, StepDefinition } from '../steps.js';
import { printValue } from '../template/interpolate.js';

interface Declared {
  readonly type: 'string' | 'integer' | 'number' | 'boolean' | 'list' | 'enum' | 'path';
  readonly values?: readonly unknown[];
}

type Typed = NonNullable<StepArguments[string]>;

export function isMissing(value: unknown): boolean {
  return value === undefined || value === null || value === '';
}

export function typedValue(name: string, value: unknown, { type, values }: Declared): Typed {
  const typed = convert(value, type);
  if (typed !== undefined && (!values || values.some((one) => printValue(one) === printValue(typed)))) return typed;
  const expected = values
    ? `one of ${values.map(printValue).join(', ')}`
    : `${type === 'integer' ? 'an' : 'a'} ${type}`;
  throw new TiebreakError(`${name} must be ${expected}, but is ${JSON.stringify(value).slice(0, 200)}`);
}

export function stepArguments(name: string, step: StepDefinition, given: Record<string, unknown>): StepArguments {
  return Object.fromEntries(
    Object.entries(step.arguments).map(([key, declared]) => {
      const value = ownValue(given, key);
      if (!isMissing(value)) return [key, typedValue(`the argument ${key} of step ${name}`, value, declared)];
      if (declared.required) throw new TiebreakError(`step ${name} needs a value for its argument ${key}`);
      return [key, declared.default];
    }),
  );
}

function convert(value: unknown, type: Declared['type']): Typed | undefined {
  const text = printValue(value);
  if (type === 'list') {
    const items = Array.isArray(value) ? value.map(printValue) : text.split(/[,\n]/);
    return items.map((item) => item.trim()).filter(Boolean);
  }
  if (type === 'boolean') {
    if (/^(true|yes|on|1)$/i.test(text.trim())) return true;
    return /^(false|no|off|0)$/i.test(text.trim()) ? false : undefined;
  }
  if (type !== 'integer' && type !== 'number') return text;
  const number = /\d/.test(text) ? Number(text) : Number.NaN;
  return (type === 'integer' ? Number.isSafeInteger(number) : Number.isFinite(number)) ? number : undefined;
}
