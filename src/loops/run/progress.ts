// A loop machine's context, and the one function that changes it. The machine and the journal's readers share that
// function, so a run can be read and resumed without replaying the machine.
import type { Capture, LoopStatus, Termination } from './run-types.js';

type Values = Readonly<Record<string, unknown>>;

export interface Ending {
  readonly status: LoopStatus;
  readonly terminated_by: Termination;
  readonly reason: string;
}

/** What one loop starts with. It is the input of its journal's `begin` record. */
export type Start = {
  /** The name that it was loaded by, and a hash of what was loaded. */
  readonly name: string;
  readonly definition: string;
  readonly state: string;
  readonly context: Values;
  /** The parent's captures, under `context_passthrough`. */
  readonly inherited: Values;
  readonly started_at: string;
  readonly max_steps: number;
  readonly max_iterations?: number;
  readonly timeout_ms?: number;
};

/** What a state remembers from one visit to the next. */
export interface Notes {
  /** Its evaluator's. */
  readonly memory?: unknown;
  /** How it last failed, and how often in a row. */
  readonly failure?: { readonly how: string; readonly count: number };
}

export interface Progress extends Start {
  readonly iteration: number;
  readonly elapsed_ms: number;
  readonly captured: Values;
  readonly prev?: Capture & { readonly state: string };
  readonly result?: { readonly verdict: string; readonly details: unknown };
  readonly notes: Readonly<Record<string, Notes>>;
  readonly edges: Readonly<Record<string, number>>;
  /** Re-entries of the current state in a row. */
  readonly retries: number;
  readonly passes: number;
  readonly rateLimit?: { readonly waits: number; readonly waited_ms: number };
  /** The `on_max_steps` state is running. */
  readonly closing?: boolean;
  readonly needsPerson?: boolean;
  readonly ending?: Ending;
}

export type Finished = Progress & { readonly ending: Ending };

/** What a visit to a state did. */
export interface Work {
  /** For people: the start of what was run. */
  readonly action?: string;
  readonly is_prompt?: boolean;
  readonly ran?: Capture;
  /** The name that `ran` is stored under, with `data`. */
  readonly capture?: string;
  readonly data?: Values;
  /** A sub-loop's captures. */
  readonly returned?: Values;
  readonly evaluated?: { readonly type: string; readonly verdict: string; readonly details?: unknown };
  readonly notes?: Notes;
  readonly counter?: { readonly key: string; readonly count: number };
  readonly needsPerson?: boolean;
}

/** Where a visit leads. */
export interface Move {
  readonly to: string;
  readonly ending?: Ending;
  readonly newPass?: boolean;
  readonly closing?: boolean;
  /** The visit met a rate limit, and counts as no step. */
  readonly rateLimit?: Progress['rateLimit'];
  readonly wakeAt?: string;
}

/** The machine's event. `type` names the transition that it takes. */
export type Visit = Pick<Work & Move, keyof (Work & Move)> & { readonly type: string; readonly elapsed_ms: number };

export function begin(start: Start): Progress {
  return { ...start, iteration: 0, elapsed_ms: 0, captured: {}, notes: {}, edges: {}, retries: 0, passes: 0 };
}

export function advance(before: Progress, visit: Visit): Progress {
  const { state } = before;
  const { to, ran, evaluated, elapsed_ms, rateLimit } = visit;
  if (rateLimit) return { ...before, elapsed_ms, rateLimit };
  const edge = edgeName(state, to);
  return {
    ...remember(before, visit),
    state: to,
    iteration: before.iteration + 1,
    elapsed_ms,
    prev: ran ? { ...ran, state } : before.prev,
    result: evaluated ? { verdict: evaluated.verdict, details: evaluated.details ?? {} } : before.result,
    edges: visit.newPass ? {} : { ...before.edges, [edge]: (before.edges[edge] ?? 0) + 1 },
    retries: to === state && !visit.newPass ? before.retries + 1 : 0,
    passes: before.passes + (visit.newPass ? 1 : 0),
    rateLimit: undefined,
    closing: visit.closing,
    ending: visit.ending,
  };
}

/** Stores what a visit captured, which its own evaluator and routes can already read. */
export function remember(before: Progress, { ran, capture, data, returned, notes, needsPerson }: Work): Progress {
  let { captured } = before;
  if (returned) captured = { ...captured, [before.state]: returned };
  if (ran && capture !== undefined) {
    captured = { ...captured, [capture]: { ...(capture === before.state && returned), ...data, ...ran } };
  }
  return {
    ...before,
    captured,
    notes: notes ? { ...before.notes, [before.state]: notes } : before.notes,
    needsPerson: before.needsPerson || needsPerson,
  };
}

export function edgeName(from: string, to: string): string {
  return JSON.stringify([from, to]);
}
