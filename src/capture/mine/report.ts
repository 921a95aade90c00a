import type { Diagnostic } from '../../base/diagnostics.js';
import type { Status } from '../../decisions/index.js';
import type { Usage } from '../../hosts/index.js';
import type { SourceName } from '../candidate.js';
import { type ArchitectureReport, NO_ARCHITECTURE } from './extractor.js';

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
