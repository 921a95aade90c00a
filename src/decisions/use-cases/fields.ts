// The fields that `add` sets and `amend` changes: their names as flags and as stored keys, and the types that have them.
import { argument, field, grouped, type Input } from '../../base/input.js';
import { ENFORCEMENTS, ENTRY_TYPES, type Entry, type EntryType } from '../entry.js';

/** What every use case that changes an entry takes. */
export const ENTRY_AND_REASON = {
  id: argument(field.text('an id, or any unique start of one')),
  reason: field.text("why, for the entry's history"),
};
export type EntryAndReason = Input<typeof ENTRY_AND_REASON> & Seen;

/** For a view that shows an entry for a while before it writes. */
export interface Seen {
  /** The entry's `hash` as it was shown. If the entry has changed since, nothing is written. */
  readonly seen?: string;
}

/** The kinds of check. The first four combine freely; of the last three a rule has one. */
export const CHECK_FIELDS = {
  forbidDependency: field.list("packages that no manifest may gain, or '*' for any new one", { takes: 'names' }),
  forbidImport: field.list("modules, or globs of the project's files, that may not be imported", { takes: 'targets' }),
  forbidCode: field.text("a syntax pattern that no new code may match, such as 'eval($$$)'", {
    takes: 'pattern',
    once: true,
  }),
  example: field.text('code that the syntax pattern must match', { takes: 'code', once: true }),
  frozen: field.boolean('nothing under the paths may change'),
  forbid: field.text('a regular expression that no added line may match', { takes: 'pattern', once: true }),
  require: field.text('a regular expression that each changed file must match', { takes: 'pattern', once: true }),
  checkCommand: field.text('a shell command that must succeed', { takes: 'command', once: true }),
};

export const CHECK_KEYS = Object.keys(CHECK_FIELDS) as (keyof typeof CHECK_FIELDS)[];

export const ENTRY_FIELDS = {
  category: field.text('free text, such as architecture or testing'),
  rationale: field.text('why'),
  issue: field.text('the issue that it belongs to', { takes: 'id' }),
  label: field.list('labels'),
  supersedes: field.list('the entries that it replaces', { takes: 'ids' }),
  title: field.text('a short name'),
  context: field.text('what led to it'),
  consequences: field.text('what follows from it'),
  files: field.list('the files that it governs', { takes: 'globs' }),
  ref: field.list('attach a snapshot of Markdown, local or owner/repo:path; repeatable', {
    takes: 'file#heading',
    whole: true,
  }),
  sourceSession: field.text('the agent session that it came from', { takes: 'id' }),
  sourceIssueId: field.text('the issue that it came from', { takes: 'id' }),
  ...grouped('By type:', {
    rule: field.text('rule, decision: what is demanded or chosen'),
    enforcement: field.oneOf(ENFORCEMENTS, 'rule, coupling: advisory by default', { takes: 'level' }),
    paths: field.list('rule: where its check applies; exception: where it holds', { takes: 'globs' }),
    scope: field.text('decision: issue (the default) or project'),
    alternativesRejected: field.text('decision, exception: what was not chosen'),
    ruleRef: field.text('exception: the entry that it lifts', { takes: 'id' }),
    expires: field.text('exception: until when it holds', { takes: 'date' }),
    ifChanged: field.text('coupling: the files that set it off', { takes: 'glob', once: true }),
    thenCheck: field.list('coupling: what must change with them'),
    tier: field.oneOf(['hard', 'soft', 'fyi'], 'coupling: soft by default'),
    archetype: field.text('coupling: the kind of change that it is for', { takes: 'name' }),
  }),
  ...grouped("A rule's check:", CHECK_FIELDS),
};
export type Fields = Input<typeof ENTRY_FIELDS>;
export type Field = keyof Fields;

/** The key in an entry, or in a rule's `check`. */
export const STORED_AS: Record<Field, keyof Entry | keyof NonNullable<Entry['check']>> = {
  ...{ category: 'category', rationale: 'rationale', label: 'labels', issue: 'issue', supersedes: 'supersedes' },
  ...{ sourceSession: 'source_session_id', sourceIssueId: 'source_issue_id', title: 'title', context: 'context' },
  ...{ consequences: 'consequences', files: 'files', ref: 'refs', rule: 'rule', enforcement: 'enforcement' },
  ...{ scope: 'scope', alternativesRejected: 'alternatives_rejected', ruleRef: 'rule_ref', ifChanged: 'if_changed' },
  ...{ thenCheck: 'then_check', tier: 'tier', archetype: 'archetype', paths: 'paths', forbid: 'forbid' },
  ...{ require: 'require', checkCommand: 'command', expires: 'expires' },
  ...{ forbidDependency: 'forbid_dependency', forbidImport: 'forbid_import', forbidCode: 'forbid_code' },
  ...{ example: 'example', frozen: 'frozen' },
};

export const NEEDED: Record<EntryType, readonly Field[]> = {
  rule: ['rule'],
  decision: ['rule'],
  exception: ['ruleRef'],
  coupling: ['ifChanged', 'thenCheck'],
};

const ONLY_FOR: readonly [keys: readonly Field[], types: readonly EntryType[]][] = [
  [['rule'], ['rule', 'decision']],
  [['enforcement'], ['rule', 'coupling']],
  [CHECK_KEYS, ['rule']],
  [['paths'], ['rule', 'exception']],
  [['scope'], ['decision']],
  [['alternativesRejected'], ['decision', 'exception']],
  [['ruleRef', 'expires'], ['exception']],
  [['ifChanged', 'thenCheck', 'tier', 'archetype'], ['coupling']],
];

export function typesFor(key: string): readonly EntryType[] {
  return ONLY_FOR.find(([keys]) => keys.some((field) => field === key))?.[1] ?? ENTRY_TYPES;
}

/** The given fields that are stored as they were typed: all but links, references, checks and paths. */
export function plainFields(input: Fields): Partial<Entry> {
  const { category, rationale, rule, enforcement, scope, issue, tier, archetype } = input;
  const { title, context, consequences, files, expires } = input;
  const fields: Partial<Entry> = {
    ...{ category, rationale, rule, enforcement, scope, issue, tier, archetype },
    ...{ title, context, consequences, expires },
    files: files && [...files],
    labels: input.label && [...new Set(input.label)],
    alternatives_rejected: input.alternativesRejected,
    if_changed: input.ifChanged,
    then_check: input.thenCheck && [...input.thenCheck],
    source_session_id: input.sourceSession,
    source_issue_id: input.sourceIssueId,
  };
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined));
}
