import { TiebreakError } from '../../base/errors.js';
import { ownValue } from '../../base/records.js';
import type { Reference } from './references.js';

/** What references can read: for each namespace, plain JSON. */
export type Scope = Readonly<Partial<Record<Reference['namespace'], unknown>>>;

/** A reference that is malformed or has no value, or a value that cannot go where it is put. */
export class TemplateError extends TiebreakError {}

const MOST_NAMES_SHOWN = 12;

export function lookUp(reference: Reference, scope: Scope): unknown {
  if (reference.problem) throw new TemplateError(reference.problem);
  const value = findValue(scope[reference.namespace], reference.path);
  if (value !== undefined) return value;
  if (reference.fallback !== undefined) return reference.fallback;
  throw new TemplateError(`${reference.text} has no value${whatThereIs(reference, scope)}`, {
    remedy: 'Set it before this state, or end the reference with ? or :default=TEXT.',
  });
}

/** A name may itself hold dots, as that of a state does. */
function findValue(value: unknown, path: readonly string[]): unknown {
  if (path.length === 0) return value;
  if (typeof value !== 'object' || value === null) return undefined;
  for (let taken = 1; taken <= path.length; taken++) {
    const key = path.slice(0, taken).join('.');
    const found = findValue(ownValue(value, key), path.slice(taken));
    if (found !== undefined) return found;
  }
  return undefined;
}

function whatThereIs({ namespace, path }: Reference, scope: Scope): string {
  if (namespace === 'env') return '';
  for (let length = path.length - 1; length >= 0; length--) {
    const above = path.slice(0, length);
    const holder = findValue(scope[namespace], above);
    if (typeof holder !== 'object' || holder === null) continue;
    const names = Object.keys(holder);
    const shown = names.slice(0, MOST_NAMES_SHOWN).join(', ') + (names.length > MOST_NAMES_SHOWN ? ', …' : '');
    return ` (${[namespace, ...above].join('.')} has ${shown || 'nothing'})`;
  }
  return '';
}
