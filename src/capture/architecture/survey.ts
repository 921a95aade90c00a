import type { Entry } from '../../decisions/index.js';
import { getStatus } from '../../decisions/index.js';
import type { Documents } from './documents.js';
import { type Choice, choiceOf, documentOf } from './mined-choice.js';
import type { Finding } from './read-document.js';
import type { Placed } from './to-records.js';

/** What the documents say without a model, given the decisions that were mined from them. */
export interface Survey {
  readonly findings: readonly Placed[];
  readonly choices: readonly Choice[];
  /** False for an ADR that is no longer in force. */
  speaks(path: string): boolean;
}

export function surveyDocuments(
  documents: Documents,
  scanned: ReadonlyMap<string, readonly Finding[]>,
  entries: readonly Entry[],
): Survey {
  const byPath = new Map<string, Entry[]>();
  for (const entry of entries.toSorted((a, b) => (a.id < b.id ? -1 : 1))) {
    const path = documentOf(entry);
    if (path !== undefined) byPath.set(path, [...(byPath.get(path) ?? []), entry]);
  }
  const log = { entries: [...entries] };
  const holds = (entry: Entry): boolean => ['active', 'proposed'].includes(getStatus(log, entry));
  const speaks = (path: string): boolean => !byPath.get(path)?.some((entry) => entry.source === 'adr' && !holds(entry));
  const choices: Choice[] = [];
  const findings: Placed[] = [];
  for (const [path, stated] of scanned) {
    if (!speaks(path)) continue;
    const own = byPath.get(path) ?? [];
    const text = own.length > 0 ? (documents.textOf(path) ?? '') : '';
    const made = own.filter(holds).flatMap((entry) => choiceOf(entry, path, text, own.length === 1) ?? []);
    choices.push(...made);
    const chosen = made.flatMap(({ finding, names }) => (finding && names.size > 1 ? finding : []));
    findings.push(...[...stated, ...chosen].map((finding) => ({ ...finding, path })));
  }
  return { findings, choices, speaks };
}
