import type { Entry } from '../../decisions/index.js';
import { idKey } from '../../issues/index.js';

/** How an entry bears on the work. `match` is the file or the issue that ties them. */
export interface Reason {
  readonly kind: 'required' | 'issue' | 'file' | 'neighbour' | 'words' | 'everywhere';
  readonly match?: string;
}

export interface Ranked {
  readonly entry: Entry;
  /** Relevance, confidence and freshness multiplied, from 0 to 1. */
  readonly score: number;
  /** The strongest first. */
  readonly reasons: readonly Reason[];
}

export function isAbout(entry: Entry, issueId: string): boolean {
  return Boolean(entry.issue) && idKey(entry.issue ?? '') === idKey(issueId);
}
