import type { Entry, Reach } from '../../decisions/index.js';
import { coveredPaths, type Occasion } from '../../decisions/index.js';
import { BrokenPattern } from '../../formats/pattern.js';
import type { ProcessResult } from '../../platform/run-process.js';
import type { Changes } from './changes.js';

export type Level = 'error' | 'warning' | 'note';
export type RuleState = 'passed' | 'violated' | 'excepted' | 'not_checkable' | 'broken';

/** Everything that a change is judged by, apart from the rule. */
export interface Case extends Occasion {
  readonly changes: Changes;
  /** The active ones. */
  readonly exceptions: readonly Entry[];
  readonly reach: Reach;
  /** Without it, no command check runs. */
  readonly commands?: Commands;
}

/** Which command checks may run, and how. */
export interface Commands {
  /** The commands of the base revision's active rules. A command is code, and a change may not bring its own. */
  readonly trusted: ReadonlySet<string>;
  /** The commit that the change starts from. */
  readonly base: string | undefined;
  readonly timeoutSeconds: number;
  /** Runs a line of shell in the project's root, among the files that are judged. */
  run(
    line: string,
    options: { env: NodeJS.ProcessEnv; timeoutMs: number; onLine(line: string): void },
  ): Promise<Pick<ProcessResult, 'exitCode' | 'signal' | 'timedOut'>>;
  /** The tracked files that are not, there, as they are in the change being judged. */
  differing(): Promise<readonly string[]>;
}

export interface Problem {
  readonly level: Level;
  readonly detail: string;
  readonly path?: string;
  /** Counted from 1. */
  readonly line?: number;
  /** The coupling's target that was left out. */
  readonly target?: string;
  /** The end of what a command printed. */
  readonly output?: string;
  /** The paths that an exception would have to cover; absent where none would help. */
  readonly causes?: readonly string[];
  /** No violation, but a reason why the rule cannot be said to hold. */
  readonly isDoubt?: boolean;
}

/** What one rule or coupling makes of a change. */
export interface Verdict {
  readonly entry: Entry;
  readonly state: RuleState;
  readonly problems: readonly Problem[];
  /** Why it could not be checked. */
  readonly why?: string;
  /** The exceptions that lifted it somewhere. */
  readonly exceptedBy?: readonly Entry[];
}

export function getLevel({ type, tier = 'soft', enforcement }: Entry): Level {
  if (type === 'coupling') return ({ hard: 'error', soft: 'warning', fyi: 'note' } as const)[tier];
  return enforcement === 'required' ? 'error' : 'warning';
}

/** Splits paths into those where an entry binds, and those where an exception lifts it. */
export function splitByExceptions(
  entry: Entry,
  paths: readonly string[],
  given: Case,
): { bound: string[]; lifted: Map<string, Entry> } {
  const lifted = new Map<string, Entry>();
  for (const exception of given.exceptions.filter(({ rule_ref }) => rule_ref === entry.id)) {
    for (const path of coveredPaths(exception, paths, given)) if (!lifted.has(path)) lifted.set(path, exception);
  }
  return { bound: paths.filter((path) => !lifted.has(path)), lifted };
}

export function toVerdict(entry: Entry, problems: readonly Problem[], exceptions: Iterable<Entry> = []): Verdict {
  const exceptedBy = [...new Set(exceptions)];
  const [first] = problems;
  if (first && problems.every(({ isDoubt }) => isDoubt))
    return notCheckable(entry, `${first.path}: ${first.detail}`, problems);
  const unviolated = exceptedBy.length > 0 ? 'excepted' : 'passed';
  return { entry, state: problems.length > 0 ? 'violated' : unviolated, problems, exceptedBy };
}

/** An invalid or runaway pattern always blocks. Any other error is thrown on. */
export function brokenCheck(entry: Entry, error: unknown): Verdict {
  if (!(error instanceof BrokenPattern)) throw error;
  return { entry, state: 'broken', problems: [{ level: 'error', detail: `the check is broken: ${error.message}` }] };
}

export function notCheckable(entry: Entry, why: string, problems: readonly Problem[] = []): Verdict {
  return { entry, state: 'not_checkable', problems, why };
}
