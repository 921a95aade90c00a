import type { Diagnostic } from '../../base/diagnostics.js';
import { flagName, type NameField, TiebreakError } from '../../base/errors.js';
import { field, type Input, required } from '../../base/input.js';
import type { Draft } from '../add-entry.js';
import type { Check } from '../check.js';
import { ENTRY_TYPES, type Entry, parseTime } from '../entry.js';
import { type CHECK_FIELDS, CHECK_KEYS, ENTRY_FIELDS, type Field, type Fields, NEEDED, typesFor } from './fields.js';

/** What `decisions add` takes. */
export const ADD_INPUT = {
  type: required(field.oneOf(ENTRY_TYPES, 'the kind of entry')),
  id: field.text('an id of your own (default: a UUID)', { takes: 'id' }),
  ...ENTRY_FIELDS,
  category: required(ENTRY_FIELDS.category),
};
export type NewEntry = Input<typeof ADD_INPUT>;

/**
 * Sees a rule as it would be written, before the log is locked, and may change its words or its check. It throws to
 * stop the write. `rules` gives one, since reading code and issues is beyond the log's store.
 */
export type VetRule = (rule: Draft, before?: Entry) => Promise<Pick<Draft, 'rule' | 'check'>>;

type CheckInput = Pick<Fields, 'paths' | keyof typeof CHECK_FIELDS>;

// little-loops ignores its flags on an entry of another type, and scripts rely on that. These are ours alone, and
// ignoring one would leave a rule unchecked or an exception without its bounds.
const NEVER_IGNORED: readonly Field[] = [...CHECK_KEYS, 'paths', 'expires'];

/** The input without blank values, which scripts pass for "none". Throws unless it makes a whole entry of its type. */
export function checkedInput(raw: NewEntry, warn: (warning: Diagnostic) => void): NewEntry {
  const input: NewEntry = { ...raw };
  for (const [key, value] of Object.entries(raw)) {
    if (String(value ?? '').trim() === '') Reflect.deleteProperty(input, key);
  }
  const { type } = input;
  const missing = NEEDED[type].filter((key) => !(key in input));
  if (missing.length > 0) {
    throw new TiebreakError(
      (name) => `${missing.map(name).join(' and ')} ${missing.length > 1 ? 'are' : 'is'} required for type '${type}'`,
    );
  }
  for (const stray of Object.keys(input).filter((key) => !typesFor(key).includes(type))) {
    const cause = (name: NameField): string =>
      `${name(stray)} is for type ${typesFor(stray).join(' or ')}, not ${type}`;
    const remedy = (name: NameField): string => `Leave it out, or change ${name('type')}.`;
    if (NEVER_IGNORED.some((key) => key === stray)) throw new TiebreakError(cause, { remedy });
    warn({ message: `${cause(flagName)}, so it is ignored`, remedy: remedy(flagName) });
    Reflect.deleteProperty(input, stray);
  }
  // An unset variable in a script must not leave a rule unchecked, or an exception without its bounds.
  const emptied = NEVER_IGNORED.find((key) => raw[key] !== undefined && !(key in input));
  if (emptied)
    throw new TiebreakError((name) => `${name(emptied)} is empty`, { remedy: 'Give it a value, or leave it out.' });
  if (input.expires !== undefined) checkDate('expires', input.expires);
  return input;
}

/**
 * A rule's check after these flags. Each takes the place of its own earlier value, and a regular expression or a
 * command that of the other two as well.
 */
export function buildCheck(input: CheckInput, earlier?: Check): Check | undefined {
  const rivals = (['forbid', 'require', 'checkCommand'] as const).filter((key) => input[key] !== undefined);
  if (rivals.length > 1) {
    throw new TiebreakError((name) => `a rule has one check, not ${rivals.map(name).join(' and ')}`, {
      remedy: 'Add a rule for each.',
    });
  }
  const {
    paths,
    forbid,
    require,
    checkCommand: command,
    forbidDependency,
    forbidImport,
    forbidCode,
    example,
    frozen,
  } = input;
  const given: Check = {
    paths: paths && [...paths],
    forbid_dependency: forbidDependency && [...new Set(forbidDependency)],
    forbid_import: forbidImport && [...new Set(forbidImport)],
    ...{ forbid_code: forbidCode, example, frozen },
  };
  const isSet = ([, value]: [string, unknown]): boolean => value !== undefined;
  const merged = {
    ...earlier,
    ...Object.fromEntries(Object.entries(given).filter(isSet)),
    ...(rivals.length > 0 && { forbid, require, command }),
  };
  const check: Check = Object.fromEntries(Object.entries(merged).filter(isSet));
  return Object.keys(check).length > 0 ? check : undefined;
}

/** Throws for a check that lacks a part, and so would guard nothing. */
export function requireWholeCheck(check: Check | undefined): void {
  const fail = (cause: (name: NameField) => string, remedy: (name: NameField) => string): never => {
    throw new TiebreakError(cause, { remedy });
  };
  if (!check) return;
  if ((check.forbid_code === undefined) !== (check.example === undefined)) {
    fail(
      (name) => `${name('forbidCode')} and ${name('example')} go together`,
      () => 'A wrong pattern matches nothing in silence, so each needs an example of code that it must match.',
    );
  }
  if (check.frozen && !check.paths?.length) {
    fail(
      (name) => `${name('frozen')} needs ${name('paths')}`,
      () => 'Name the files that may not change.',
    );
  }
  if (check.forbid_import?.every((target) => target.startsWith('!'))) {
    fail(
      (name) => `${name('forbidImport')} forbids nothing`,
      () => 'A target with ! only allows a part of another.',
    );
  }
  if (Object.keys(check).every((key) => key === 'paths')) {
    fail(
      (name) => `${name('paths')} says where a check applies, and this rule has none`,
      (name) => `Add a check such as ${name('forbidImport')} or ${name('forbid')}, or leave ${name('paths')} out.`,
    );
  }
}

/** An unset variable in a script must not blank a field, or leave a rule unchecked. */
export function refuseBlanks(input: object, remedy = 'Give it a value, or leave it out.'): void {
  const blank = Object.entries(input).find(([, value]) => value !== undefined && String(value).trim() === '');
  if (blank) throw new TiebreakError((name) => `${name(blank[0])} is empty`, { remedy });
}

export function checkDate(key: string, time: string): void {
  const day = time.slice(0, 10);
  // Date reads February 30 as a day in March.
  if (Number.isNaN(parseTime(time)) || !new Date(parseTime(day)).toISOString().startsWith(day)) {
    throw new TiebreakError((name) => `${name(key)} ${time} is not a date`, {
      remedy: 'Give one like 2027-03-31 or 2027-03-31T12:00:00Z.',
    });
  }
}
