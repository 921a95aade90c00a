import { truncated } from '../../base/wording.js';
import type { Host, HostFailure } from '../../hosts/index.js';
import type { Project } from '../../project/project.js';
import type { Evaluator } from '../loop.js';
import type { Scope } from '../template/scope.js';

export type Spec<Type extends Evaluator['type']> = Extract<Evaluator, { type: Type }>;

export interface EvaluationInput {
  readonly output: string;
  /** 0 for a state without an action. */
  readonly exitCode: number;
  readonly scope: Scope;
  /** What this state's last evaluation returned as `memory`. */
  readonly memory?: unknown;
  readonly project: Project;
  readonly host?: Host | undefined;
  readonly signal?: AbortSignal | undefined;
}

export interface Evaluation {
  readonly verdict: string;
  /** Plain JSON. With the verdict `error`, `error` gives the cause. */
  readonly details: Readonly<Record<string, unknown>>;
  /** Plain JSON of a fixed size. When absent, the earlier memory stands. */
  readonly memory?: unknown;
}

/** A failure means that the judge could not be asked, which is no verdict on the work. */
export type EvaluationResult = Evaluation | { readonly failure: HostFailure };

/** What an evaluator was given cannot be judged. It becomes the verdict `error`. */
export class EvaluationError extends Error {}

export const yesOrNo = (holds: boolean): string => (holds ? 'yes' : 'no');

const SHOWN_CHARACTERS = 200;

/** Details go to the journal, so they hold no more than the start of a text. */
export function shortened(text: string): string {
  return truncated(text, SHOWN_CHARACTERS);
}

export const quoted = (text: string): string => JSON.stringify(shortened(text));
