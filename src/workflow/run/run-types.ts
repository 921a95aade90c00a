import type { Usage } from '../../hosts/index.js';
import type { RunContext } from '../scheduler/context.js';
import type { IssueOutcome, Progress } from '../scheduler/progress.js';
import type { Decider } from '../steps/decide/verdict.js';
import type { Selection } from './selection.js';

export interface RunInput {
  /** Every open issue by default. */
  readonly ids?: readonly string[];
  readonly select?: Selection;
  /** `done` by default with a host that edits code, else `ready`. */
  readonly until?: 'ready' | 'done';
  readonly host?: string;
  readonly decider?: Decider;
  readonly workers?: number;
  /** Also honours `orchestration.host_cli`, as the `ll-*` programs do. */
  readonly legacyFallback?: boolean;
  /** No other issue is worked on beside one of priority P0. */
  readonly p0Sequential?: boolean;
  /** Whether issues that plan to touch the same files may run at once. `avoid` by default. */
  readonly overlap?: 'avoid' | 'ignore';
  /** In place of `workflow.land`. */
  readonly land?: RunContext['land'];
  /** Keeps running, and takes up answers and new issues, until it is stopped or reaches a cap. */
  readonly watch?: boolean;
  /** Forecasts the results with the builtin host: it writes nothing and asks no model. */
  readonly dryRun?: boolean;
  /** Stops the run; the same call resumes it. */
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: Progress) => void;
}

export interface RunReport {
  /** Null for a dry run. */
  readonly run: number | null;
  readonly host: string;
  /** The host that edits code, or null when the run ends at ready. */
  readonly agent: string | null;
  readonly until: 'ready' | 'done';
  readonly dry_run: boolean;
  readonly resumed: boolean;
  readonly issues: readonly IssueOutcome[];
  /** Why the run ended early, or null. */
  readonly stopped: string | null;
  /** True when a cap ended it. Such a run is not resumed. */
  readonly exhausted: boolean;
  /** The ids that it did not get to, or did not finish. */
  readonly remaining: readonly string[];
  readonly usage: Usage;
  /** The ids of the rules that `decisions.extract_on_completion` added, if any. */
  readonly extracted?: readonly string[];
  /** The path of the morning report. Null for a dry run. */
  readonly report: string | null;
}
