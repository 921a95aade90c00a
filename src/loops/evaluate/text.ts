// The evaluators that look for words in the output.
import { matchesIn } from '../../formats/pattern.js';
import { splitLines } from '../../formats/text.js';
import { interpolate } from '../template/interpolate.js';
import { parseTemplate, soleReference } from '../template/references.js';
import type { Scope } from '../template/scope.js';
import {
  type Evaluation,
  EvaluationError,
  type EvaluationInput,
  quoted,
  type Spec,
  shortened,
  yesOrNo,
} from './evaluation.js';
import { translatePattern } from './python-pattern.js';

const SPECIAL = /[\\^$.*+?()[\]{}|]/;

export function outputContains(spec: Spec<'output_contains'>, { output, scope }: EvaluationInput): Evaluation {
  const { negate = false, error_patterns = [] } = spec;
  const pattern = interpolate(spec.pattern, scope);
  const matched = search(asExpression(spec.pattern, scope), output, pattern);
  const details = { matched, pattern: shortened(pattern), negate };
  const sign = matched ? undefined : error_patterns.find((text) => output.includes(text) || search(text, output));
  if (sign === undefined) return { verdict: yesOrNo(matched !== negate), details };
  return { verdict: 'error', details: { ...details, error: `the output matches the error pattern ${quoted(sign)}` } };
}

/** A value within a pattern is text to find, unless it is marked `:raw` or is the whole pattern. */
function asExpression(pattern: string, scope: Scope): string {
  if (soleReference(pattern)) return interpolate(pattern, scope);
  const parts = parseTemplate(pattern).map((part) => {
    if (typeof part === 'string') return part;
    const value = interpolate(part.text, scope);
    return part.mode === 'raw' ? value : value.replace(/[\\^$.*+?()[\]{}|#\s-]/g, '\\$&');
  });
  return parts.join('');
}

function search(pattern: string, text: string, asText = pattern): boolean {
  // Plain words are the common case, and need no watchdog.
  const translation = SPECIAL.test(pattern) ? translatePattern(pattern) : undefined;
  if (!translation || 'invalid' in translation) return text.includes(asText);
  try {
    return matchesIn(translation.source, translation.flags, [text]).length > 0;
  } catch (error) {
    // The message is to name the pattern as its author wrote it.
    if (error instanceof Error) error.message = error.message.replace(translation.source, () => shortened(pattern));
    throw error;
  }
}

export function classify(spec: Spec<'classify'>, { output, scope }: EvaluationInput): Evaluation {
  const line = typeof spec.line === 'string' ? interpolate(spec.line, scope).trim() : (spec.line ?? 'last');
  const lines = splitLines(output).filter((text) => text.trim() !== '');
  const token = lines.at(parseLineIndex(String(line)))?.trim();
  if (token === undefined) {
    throw new EvaluationError(
      lines.length === 0 ? 'the output is blank' : `the output has no line with the index ${line}`,
    );
  }
  return { verdict: shortened(token), details: { line } };
}

function parseLineIndex(line: string): number {
  if (line === 'first') return 0;
  if (line === 'last') return -1;
  if (/^-?\d+$/.test(line)) return Number(line);
  throw new EvaluationError(`line is ${quoted(line)}, not first, last or an index`);
}
