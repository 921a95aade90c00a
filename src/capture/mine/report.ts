import type { Diagnostic } from '../../base/diagnostics.js';
import type { Entry, Status } from '../../decisions/index.js';
import type { ModelHost, Usage } from '../../hosts/index.js';
import type { SourceName } from '../candidate.js';
import type { Watcher } from './source-result.js';

export interface SourceReport {
  readonly source: SourceName;
  readonly state: 'ok' | 'empty' | 'off' | 'failed';
  /** Candidates, before the gate and before duplicates are merged. */
  readonly found: number;
  readonly added: number;
  readonly failures: readonly Diagnostic[];
}

export interface MinedEntry {
  readonly id: string;
  readonly title: string;
  readonly status: Status;
  readonly source: string;
  readonly confidence: number;
}

export interface MineReport {
  /** False when a source or the host failed. The rest is stored all the same. */
  readonly ok: boolean;
  readonly dry_run: boolean;
  readonly sources: readonly SourceReport[];
  readonly added: readonly MinedEntry[];
  readonly updated: readonly (MinedEntry & { readonly keys: readonly string[] })[];
  /** How many candidates failed the evidence gate. */
  readonly dropped: number;
  /** How many the cap held back. */
  readonly deferred: number;
  /** How many mined proposals await review. */
  readonly waiting: number;
  readonly architecture: ArchitectureReport;
  readonly host: string;
  /** Why the model could not word every proposal, or null. */
  readonly host_failure: string | null;
  readonly usage: Usage;
  /** What this run had to read. The rest was known from the last. */
  readonly read: { readonly files: number; readonly commits: number };
}

interface ArchitectureReport {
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

/** What the same run would report if it were made again. */
export function asRerun(report: MineReport): MineReport {
  const sources = report.sources.map((source) => ({ ...source, added: 0 }));
  const usage = { requests: 0, input_tokens: 0, output_tokens: 0, cost_usd: 0 };
  return {
    ...report,
    sources,
    usage,
    added: [],
    updated: [],
    architecture: NO_ARCHITECTURE,
    read: { files: 0, commits: 0 },
  };
}
