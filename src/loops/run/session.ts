import type { Journal } from '../../engine/index.js';
import type { HostFailure } from '../../hosts/index.js';
import type { ProcessSeries } from '../../platform/process-series.js';
import type { Project } from '../../project/project.js';
import type { Loop, LoopState } from '../loop.js';
import type { Services } from '../steps.js';
import type { Scope } from '../template/scope.js';
import type { Ending, Progress, Work } from './progress.js';
import type { Frame } from './replay.js';
import type { Ask, LoopEventBody } from './run-types.js';

/** What a loop and its sub-loops share during one run. */
export interface Session {
  readonly project: Project;
  readonly services: Services;
  readonly loop: string;
  readonly instance: string;
  /** Part of every loop's context. */
  readonly runDir: string;
  readonly journal: Journal;
  readonly signal: AbortSignal;
  /** Seconds between steps, in place of `backoff`. */
  readonly delay: number | undefined;
  /** The unfinished loops of a resumed run, outermost first. Each is taken as it is entered again. */
  readonly resuming: Frame[];
  readonly counters: Map<string, number>;
  /** The latest question, with its answer if it has one. */
  readonly asked: Ask | undefined;
  /** Where each loop that is under way stands, outermost first. */
  readonly stack: Progress[];
  /** Absent when nobody listens. */
  readonly emit: ((depth: number, event: LoopEventBody) => void) | undefined;
  shell(): ProcessSeries;
  subLoop(name: string, beside: Loop): Loop;
}

/** One visit to a state. */
export interface Turn {
  readonly session: Session;
  readonly loop: Loop;
  readonly depth: number;
  readonly state: LoopState;
  readonly progress: Progress;
  readonly scope: Scope;
  readonly timeoutMs: number;
}

/** What a state's action, step, question or sub-loop gave. */
export interface Outcome extends Pick<Work, 'action' | 'is_prompt' | 'data' | 'returned' | 'counter' | 'needsPerson'> {
  readonly output: string;
  readonly stderr?: string;
  readonly exitCode: number;
  readonly timedOut?: boolean;
  /** Where it needs no evaluator. */
  readonly verdict?: string;
  readonly otherwise?: readonly string[];
  readonly failure?: HostFailure;
}

/** Leaves the run, through all its sub-loops, without recording the step that is under way. */
export class Interruption extends Error {
  constructor(
    readonly ending: Ending,
    /** A resume repeats that step. */
    readonly resumable: boolean,
    readonly ask?: Ask,
  ) {
    super(ending.reason);
  }
}
