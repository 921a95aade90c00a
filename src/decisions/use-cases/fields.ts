// The fields that `add` sets and `amend` changes: their names as flags and as stored keys, and the types that have them.
import { ENTRY_TYPES, type Entry, type EntryType } from '../entry.js';

/** Each key is a flag's name in camel case. */
export interface Fields {
  readonly category?: string;
  readonly rationale?: string;
  readonly label?: string[];
  readonly issue?: string;
  /** Ids, or unique starts of them. */
  readonly supersedes?: string[];
  readonly sourceSession?: string;
  readonly sourceIssueId?: string;
  readonly title?: string;
  readonly context?: string;
  readonly consequences?: string;
  readonly files?: string[];
  /** Markdown files or sections to take snapshots of. */
  readonly ref?: string[];
  readonly rule?: string;
  readonly enforcement?: Entry['enforcement'];
  readonly scope?: string;
  readonly alternativesRejected?: string;
  readonly ruleRef?: string;
  readonly ifChanged?: string;
  readonly thenCheck?: string[];
  readonly tier?: Entry['tier'];
  readonly archetype?: string;
  readonly paths?: string[];
  readonly forbid?: string;
  readonly require?: string;
  readonly checkCommand?: string;
  readonly expires?: string;
}

export type Field = keyof Fields;

/** The key in an entry, or in a rule's `check`. */
export const STORED_AS: Record<Field, keyof Entry | keyof NonNullable<Entry['check']>> = {
  ...{ category: 'category', rationale: 'rationale', label: 'labels', issue: 'issue', supersedes: 'supersedes' },
  ...{ sourceSession: 'source_session_id', sourceIssueId: 'source_issue_id', title: 'title', context: 'context' },
  ...{ consequences: 'consequences', files: 'files', ref: 'refs', rule: 'rule', enforcement: 'enforcement' },
  ...{ scope: 'scope', alternativesRejected: 'alternatives_rejected', ruleRef: 'rule_ref', ifChanged: 'if_changed' },
  ...{ thenCheck: 'then_check', tier: 'tier', archetype: 'archetype', paths: 'paths', forbid: 'forbid' },
  ...{ require: 'require', checkCommand: 'command', expires: 'expires' },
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
  [['forbid', 'require', 'checkCommand'], ['rule']],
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
    ...{ title, context, consequences, files, expires },
    labels: input.label && [...new Set(input.label)],
    alternatives_rejected: input.alternativesRejected,
    if_changed: input.ifChanged,
    then_check: input.thenCheck,
    source_session_id: input.sourceSession,
    source_issue_id: input.sourceIssueId,
  };
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined));
}

export function flag(key: string): string {
  return `--${key.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
}
