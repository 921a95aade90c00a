import { isDeepStrictEqual } from 'node:util';
import { isRecord, ownValue } from '../../base/records.js';
import type { Operator } from '../loop.js';
import { interpolate } from '../template/interpolate.js';
import {
  type Evaluation,
  EvaluationError,
  type EvaluationInput,
  quoted,
  type Spec,
  shortened,
  yesOrNo,
} from './evaluation.js';
import { compare, parseNumber } from './numbers.js';

export function outputJson(spec: Spec<'output_json'>, { output, scope }: EvaluationInput): Evaluation {
  const { operator = 'eq' } = spec;
  const path = interpolate(spec.path, scope);
  const value = followPath(parse(output), path);
  const target = typeof spec.target === 'string' ? typedLike(value, interpolate(spec.target, scope)) : spec.target;
  return {
    verdict: yesOrNo(holds(value, operator, target ?? null)),
    details: { path, value: brief(value), operator, target: brief(target) },
  };
}

function parse(output: string): unknown {
  try {
    return JSON.parse(output.trim());
  } catch {
    throw new EvaluationError(`the output is ${quoted(output.trim())}, not JSON`);
  }
}

/** `a.0.b`, also written `.a[0].b`. An index below zero counts from the end. */
function followPath(root: unknown, path: string): unknown {
  const keys = path.replace(/\[(-?\d+)\]/g, '.$1').split('.');
  return keys.filter(Boolean).reduce((value, key) => {
    const item: unknown = Array.isArray(value) && /^-?\d+$/.test(key) ? value.at(Number(key)) : ownValue(value, key);
    if (item !== undefined) return item;
    throw new EvaluationError(`the output has no ${quoted(key)} on the path ${path}`);
  }, root);
}

/** Interpolation gives text, which is read as the kind of value that it is compared with. */
function typedLike(value: unknown, text: string): unknown {
  if (typeof value === 'number') return parseNumber(text) ?? text;
  if (typeof value === 'boolean' && /^(true|false)$/i.test(text)) return text.toLowerCase() === 'true';
  return text;
}

function holds(value: unknown, operator: Operator, target: unknown): boolean {
  if (typeof value === 'number' && typeof target === 'number') return compare(value, operator, target);
  if (operator === 'eq' || operator === 'ne') return isDeepStrictEqual(value, target) === (operator === 'eq');
  const other = typeof value === 'number' ? target : value;
  throw new EvaluationError(`${operator} compares numbers, and ${JSON.stringify(brief(other))} is not one`);
}

function brief(value: unknown): unknown {
  if (typeof value === 'string') return shortened(value);
  if (Array.isArray(value)) return `a list of ${value.length}`;
  return isRecord(value) ? 'an object' : (value ?? null);
}
