import type { Entry } from '../../decisions/index.js';
import type { ModelHost } from '../../hosts/index.js';
import type { Watcher } from './harvest.js';

export interface ArchitectureReport {
  /** Counts of the records under `.ll/architecture/`. */
  readonly added: number;
  readonly updated: number;
  readonly removed: number;
  /** How many of a model's deltas were kept aside for review in this run. */
  readonly set_aside: number;
}

export const NO_ARCHITECTURE: ArchitectureReport = { added: 0, updated: 0, removed: 0, set_aside: 0 };

export interface Extraction {
  /** The options of mined decisions with their deltas, by entry id. */
  readonly choices: ReadonlyMap<string, Pick<Entry, 'options' | 'selected'>>;
  readonly report: ArchitectureReport;
  write(): Promise<void>;
}

/** Reads the architecture from the mined documents. It lies in this row, so the operation hands it in. */
export interface Extractor {
  /** Has a model read what it has not seen. No lock is held. */
  ask(host: ModelHost, entries: readonly Entry[], watcher: Watcher): Promise<{ isComplete: boolean; failure?: string }>;
  /** `entries` is the log as it will be, and `earlier` as it is. */
  plan(entries: readonly Entry[], earlier: readonly Entry[]): Promise<Extraction>;
}
