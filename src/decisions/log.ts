import type { Diagnostic } from '../base/diagnostics.js';
import type { Entry } from './entry.js';

/** An entry as one file holds it. */
export interface StoredEntry {
  readonly entry: Entry;
  readonly tier: 'flat' | 'fragment';
  /** Relative to the project root. */
  readonly path: string;
  /** Where it starts, counted from 1. */
  readonly line: number;
  /** A key that it gives twice. The last value counts, as in PyYAML, and `verify` fails. */
  readonly repeated?: { readonly key: string; readonly line: number };
}

/** What the flat file, or the fragments, hold. An entry that breaks the schema is a fault instead. */
export interface Tier {
  readonly stored: StoredEntry[];
  readonly faults: Diagnostic[];
}

/** The flat file before an edit, with what was read from it, so that only the edited items need parsing. */
export interface EarlierFlat {
  readonly bytes: Buffer;
  readonly stored: readonly StoredEntry[];
}

/** The flat file and the fragments as one. */
export interface Log {
  /** Flat entries in file order, then fragments by time. Copies of an entry count once; rivals for an id all stay. */
  readonly entries: Entry[];
  /** Every copy on disk, in the same order. For each of `entries`, one holds that very object. */
  readonly stored: StoredEntry[];
  /** Files and entries that could not be read, and ids that different entries claim. */
  readonly faults: Diagnostic[];
}
