import type { Reconciliation } from '../../formats/generated/entry.js';

export const CAPTURE_STEP = 'capture';

/** A decision as it was made, before the work. */
export interface Plan {
  /** Its provenance, such as `feat-invoices/adrs/adr-001.md`. */
  readonly key: string;
  /** The entry that it was read from, if any. */
  readonly entryId?: string;
  readonly path: string;
  readonly title: string;
  readonly decision: string;
  readonly rationale: string;
  readonly context?: string;
  readonly consequences?: string;
  readonly rejected: readonly string[];
  readonly files: readonly string[];
  readonly timestamp: string;
}

export interface FileDiff {
  readonly path: string;
  /** Absent where the diff spans a range. */
  readonly commit?: string;
  readonly added: string[];
  readonly removed: string[];
}

export interface Review {
  readonly path: string;
  readonly open: boolean;
  readonly text: string;
}

export type Diff = { readonly files: readonly FileDiff[] } | { readonly unusable: string };

/** A finished issue or workflow: what was planned, and what there is to show for it. */
export interface Subject {
  readonly kind: 'issue' | 'workflow';
  readonly name: string;
  readonly plans: readonly Plan[];
  readonly diff: Diff;
  readonly reviews: readonly Review[];
  /** Absent when nothing records a check. */
  readonly checks?: { readonly passed: boolean; readonly path: string; readonly text: string };
  /** A hint for a model, and never proof. */
  readonly memory?: string;
  readonly skipped: readonly Skipped[];
}

export interface Skipped {
  readonly source: string;
  readonly reason: string;
}

export type Citation = Reconciliation['citations'][number];

/** What a host makes of one plan. Code then decides what that proves. */
export interface Reading {
  readonly implemented: boolean;
  readonly reason: string;
  readonly citations: readonly Citation[];
  readonly deviations: readonly string[];
  readonly relevance: Reconciliation['relevance'];
  /** The id of an entry that the plan reverses. */
  readonly reverses?: string;
}

export function changedFiles({ diff }: Subject): readonly FileDiff[] {
  return 'files' in diff ? diff.files : [];
}
