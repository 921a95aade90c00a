import type { Diagnostic } from '../../base/diagnostics.js';
import { errorMessage, TiebreakError } from '../../base/errors.js';
import type { Candidate, SourceName } from '../candidate.js';

/** What one source gave. With failures, its candidates are only those that could be read. */
export interface SourceResult {
  readonly source: SourceName;
  readonly candidates: readonly Candidate[];
  readonly failures: readonly Diagnostic[];
}

export interface Progress {
  readonly stage: 'files' | 'commits' | 'transcripts' | 'proposals' | 'entries';
  readonly done: number;
  readonly total: number;
}

export interface Watcher {
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: Progress) => void;
}

export const ITEMS_PER_PAUSE = 500;

/** Reports progress and lets Ctrl-C be heard, which happens only between turns of the event loop. */
export async function pause({ signal, onProgress }: Watcher, progress: Progress): Promise<void> {
  onProgress?.(progress);
  await new Promise(setImmediate);
  if (signal?.aborted) {
    throw new TiebreakError(`stopped: ${errorMessage(signal.reason)}`, { remedy: 'Mine again to go on.' });
  }
}

export function describeFailure(error: unknown, path?: string): Diagnostic {
  const diagnostic = error instanceof TiebreakError ? error.diagnostic : { message: errorMessage(error) };
  return path === undefined ? diagnostic : { path, ...diagnostic };
}
