import { flagName, TiebreakError, UsageError } from '../../base/errors.js';
import { field, type Input } from '../../base/input.js';
import { requirePerson } from '../../project/person.js';
import type { Project } from '../../project/project.js';
import { changeEntry, openEntry } from '../change-entry.js';
import type { Entry } from '../entry.js';
import { findTarget } from '../find-entry.js';
import { withTargets } from '../links.js';
import type { Log } from '../log.js';
import { attachRefs } from '../refs/attach-refs.js';
import { afterChange, type ChangeReport } from './after-change.js';
import {
  CHECK_KEYS,
  ENTRY_AND_REASON,
  ENTRY_FIELDS,
  type Fields,
  NEEDED,
  plainFields,
  STORED_AS,
  typesFor,
} from './fields.js';
import { buildCheck, checkDate, refuseBlanks, requireWholeCheck, type VetRule } from './new-entry.js';

export const AMEND_INPUT = {
  ...ENTRY_AND_REASON,
  unset: field.list('remove these fields, named as their flags; `check` is the whole check', { takes: 'fields' }),
  ...ENTRY_FIELDS,
};
export type AmendInput = Input<typeof AMEND_INPUT>;

/** Changes fields of an entry. A list replaces the earlier one, except that references are added to. */
export async function amendEntry(
  project: Project,
  input: AmendInput,
  vet?: VetRule,
  isDrafting = false,
): Promise<ChangeReport> {
  const { id, reason, unset = [], ...fields } = input;
  const by = await requirePerson(project, 'amend an entry');
  refuseBlanks(fields, 'Give it a value, or remove the field with --unset.');
  const given = Object.entries(fields).flatMap(([key, value]) => (value !== undefined && key in STORED_AS ? key : []));
  if (given.length + unset.length === 0 && !isDrafting) {
    throw new UsageError('nothing to amend', { remedy: 'Give a field to set, --unset or --accept-edit.' });
  }
  if (fields.expires !== undefined) checkDate('expires', fields.expires);
  const removed = unset.map(fieldNamed);
  const both = removed.find((key) => key !== 'ref' && given.includes(key));
  if (both) throw new UsageError((name) => `${name(both)} is both set and unset`);
  const amend = (entry: Entry, log: Log): Entry => {
    for (const key of isDrafting ? [...given, 'forbidCode'] : given) requireOwnField(entry, key);
    return withFields(removed.reduce(without, entry), fields, log);
  };
  const vetted = await vetChange(project, id, amend, vet);
  const changed = await attachRefs(project, fields.ref, (refs) =>
    changeEntry(project, id, { action: 'amend', by, note: reason }, (entry, log) => withRefs(vetted(entry, log), refs)),
  );
  return afterChange(project, changed);
}

/** The same change, with what `vet` made of it on the entry as it stood before the lock. */
export async function vetChange(
  project: Project,
  id: string,
  change: (entry: Entry, log: Log) => Entry,
  vet: VetRule | undefined,
): Promise<typeof change> {
  let vetted = {};
  if (vet) {
    const { log, found } = await openEntry({ ...project, warn: () => undefined }, id);
    const next = change(found.entry, log);
    if (next.type === 'rule') vetted = await vet(next, found.entry);
  }
  return (entry, log) => {
    const next: Entry = { ...change(entry, log), ...vetted };
    if (JSON.stringify(next.check) !== JSON.stringify(entry.check)) requireWholeCheck(next.check);
    return next;
  };
}

function fieldNamed(name: string): string {
  const typed = name.replace(/^--/, '').replaceAll('-', '_').toLowerCase();
  if (typed === 'check') return typed;
  const known = Object.entries(STORED_AS).find(([key, stored]) =>
    [stored, flagName(key).slice(2).replaceAll('-', '_')].includes(typed),
  );
  if (known) return known[0];
  const names = Object.keys(STORED_AS).map((key) => flagName(key).slice(2));
  throw new UsageError(`${name} is not a field that can be unset`, { remedy: `Use check, ${names.join(', ')}.` });
}

/** A promoted rule keeps a decision's fields, and they can still be corrected. */
function requireOwnField(entry: Entry, key: string): void {
  const types = typesFor(key);
  if (types.includes(entry.type) || storedAs(key) in entry) return;
  throw new TiebreakError((name) => `${name(key)} is for type ${types.join(' or ')}, not ${entry.type}`, {
    remedy: types.includes('rule') && entry.type === 'decision' ? 'Use `tiebreak decisions promote`.' : undefined,
  });
}

function without(entry: Entry, key: string): Entry {
  if (NEEDED[entry.type].some((needed) => needed === key)) {
    throw new TiebreakError((name) => `${name(key)} is required for type '${entry.type}'`, {
      remedy: 'Give it a new value.',
    });
  }
  const stored = storedAs(key);
  if (stored === 'supersedes') return withTargets(entry, stored, []);
  const isOfCheck = CHECK_KEYS.some((one) => one === key) || (stored === 'paths' && entry.type === 'rule');
  if (!isOfCheck) return { ...entry, [stored]: undefined };
  const gone = stored === 'forbid_code' ? [stored, 'example'] : [stored];
  const left = Object.entries(entry.check ?? {}).filter(([one]) => !gone.includes(one));
  return { ...entry, check: left.some(([one]) => one !== 'paths') ? Object.fromEntries(left) : undefined };
}

function withFields(entry: Entry, fields: Fields, log: Log): Entry {
  const fullId = (typed: string): string => findTarget(log, typed).entry.id;
  const { supersedes, ruleRef, paths } = fields;
  const next: Entry = {
    ...entry,
    ...plainFields(fields),
    ...(ruleRef && { rule_ref: fullId(ruleRef) }),
    ...(entry.type === 'rule' ? { check: buildCheck(fields, entry.check) } : paths && { paths: [...paths] }),
  };
  return supersedes ? withTargets(next, 'supersedes', supersedes.map(fullId)) : next;
}

function withRefs(entry: Entry, refs: Entry['refs'] = []): Entry {
  const { refs: earlier = [] } = entry;
  const added = refs.filter((ref) => !earlier.some(({ path, source }) => path === ref.path && source === ref.source));
  return added.length === 0 ? entry : { ...entry, refs: [...earlier, ...added] };
}

function storedAs(key: string): string {
  return new Map(Object.entries(STORED_AS)).get(key) ?? key;
}
