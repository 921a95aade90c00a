import type { Entry, EntryOption } from '../../decisions/index.js';
import { getStatus } from '../../decisions/index.js';
import type { Documents } from './documents.js';

/** A mined decision in force. It has no options where its document lists none. */
export interface Choice {
  readonly entry: Entry;
  readonly path: string;
  readonly options: readonly EntryOption[];
  readonly selected: Entry['selected'];
}

/** How the documents stand, given the decisions that were mined from them. */
export interface Survey {
  readonly choices: readonly Choice[];
  /** False for an ADR that is no longer in force. */
  speaks(path: string): boolean;
}

/** `entries` is the log as it will be, and `earlier` as it is. */
export function surveyDocuments(documents: Documents, entries: readonly Entry[], earlier: readonly Entry[]): Survey {
  const log = { entries: [...entries] };
  const holds = (entry: Entry): boolean => ['active', 'proposed'].includes(getStatus(log, entry));
  const retired = new Set(entries.filter((entry) => entry.source === 'adr' && !holds(entry)).map(findDocument));
  const speaks = (path: string): boolean => !retired.has(path);
  const before = new Map(earlier.map((entry) => [entry.id, entry]));
  const choices = entries
    .toSorted((a, b) => (a.id < b.id ? -1 : 1))
    .flatMap((entry) => {
      const path = findDocument(entry);
      if (path === undefined || !documents.stamps.has(path) || !speaks(path) || !holds(entry)) return [];
      const known = before.get(entry.id);
      // Options that the log has, and the document does not list, stand for as long as it names them.
      const isNamed = (): boolean =>
        known?.options?.every(({ title }) => documents.textOf(path)?.includes(title)) ?? false;
      const listing = entry.source === 'adr' && entry.options?.length ? entry : isNamed() ? known : undefined;
      return { entry, path, options: listing?.options ?? [], selected: listing?.selected };
    });
  return { choices, speaks };
}

/** The document that a decision was mined from. */
function findDocument({ source, evidence = [] }: Entry): string | undefined {
  if (source !== 'adr' && source !== 'markdown') return undefined;
  return evidence.find((row) => row.source === source && row.key !== undefined)?.path;
}
