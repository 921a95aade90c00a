// What a loop needs from the rows below its own. Validation reads only the catalogue, so this file loads nothing.
import type { Host, HostFailure, Meter } from '../hosts/index.js';

export interface StepArgument {
  /** A `list` is a list of strings, or one string of them separated by commas. */
  readonly type: 'string' | 'integer' | 'number' | 'boolean' | 'list';
  readonly summary: string;
  readonly required?: boolean;
  readonly default?: string | number | boolean;
  /** The only values that a string may have. */
  readonly values?: readonly string[];
}

export interface StepDefinition {
  readonly summary: string;
  readonly arguments: Readonly<Record<string, StepArgument>>;
  /** Any step may also give `error`. */
  readonly verdicts: readonly string[];
  /** It cannot be served by `builtin`, so a loop that uses it is refused without a model host. */
  readonly needsModel?: boolean;
}

/** The operations that `step:` can name. */
export type StepCatalogue = Readonly<Record<string, StepDefinition>>;

/** Checked against the step's definition, converted to its types, and with its defaults filled in. */
export type StepArguments = Readonly<Record<string, string | number | boolean | readonly string[] | undefined>>;

export interface StepOutcome {
  readonly verdict: string;
  readonly output: string;
  /** By default 0, or 1 for `no`, or 2 for `error` and for a failure. */
  readonly exitCode?: number;
  /** Plain JSON, captured beside `output`. */
  readonly data?: Readonly<Record<string, unknown>>;
  /** A rate limit is waited out, a fatal failure ends the run, and any other is the verdict `error`. */
  readonly failure?: HostFailure;
  /** A person is needed. A run that then ends says so in `needs_person`. */
  readonly needsPerson?: boolean;
}

export interface StepCall {
  readonly loop: string;
  readonly state: string;
  /** The run's instance id. */
  readonly instance: string;
  /** The state's `model`. */
  readonly model?: string;
  /** Aborts when the run is stopped or the state's `timeout` has passed. */
  readonly signal: AbortSignal;
  /** Hears a line of progress. */
  readonly onOutput: (line: string) => void;
}

/** Handed to a run by `operations`. A TiebreakError thrown by any of these is the verdict `error`. */
export interface Services {
  /** With `RUNTIME_STEPS` among them. */
  readonly steps: StepCatalogue;
  /** Judges output. Without a model here, a loop with prompts is refused. */
  readonly host?: Host;
  /** The hosts' meter, so that caps also count what was spent before a resume. */
  readonly meter?: Meter;
  runStep(name: string, args: StepArguments, call: StepCall): Promise<StepOutcome>;
  /** True when `slashCommand` serves this text, which may still hold references. It runs nothing. */
  isOwnCommand(text: string): boolean;
  /** Undefined for a command that is not ours, which then goes to `prompt`. Its verdict needs no judge. */
  slashCommand(text: string, call: StepCall): Promise<StepOutcome> | undefined;
  /** The reply is `output`, and the state's evaluator gives the verdict. */
  prompt(text: string, call: StepCall): Promise<StepOutcome>;
}

/** The steps that the run itself serves. */
export const RUNTIME_STEPS: StepCatalogue = {
  count: {
    summary: 'Counts its visits in this run, and is yes while the count is under the limit',
    arguments: {
      key: { type: 'string', summary: "The counter's name; by default the state's" },
      limit: { type: 'integer', summary: 'The count at which the verdict turns to no', default: 3 },
      reset: { type: 'boolean', summary: 'Sets the counter to 0 instead', default: false },
    },
    verdicts: ['yes', 'no'],
  },
};
