import type { HostFailure, HostResult, Usage } from '../host.js';

/**
 * What is particular to one agent CLI. It is pure: the runner starts the program, gives it the prompt on standard input,
 * keeps the deadlines and caps, checks replies, and takes secrets out of every message.
 */
export interface Adapter {
  /** Its usual name on the PATH. */
  readonly program: string;
  /** Whole sentences: the remedies for a missing program, and for an `auth` failure. */
  readonly installRemedy: string;
  readonly loginRemedy: string;
  launch(call: AgentCall): Launch;
  /** A fresh reader for one run of the program. */
  reader(call: AgentCall): EventReader;
}

export interface AgentCall {
  /** `read` must leave every file as it is; `edit` may change those under `cwd`, and no others. */
  readonly access: 'read' | 'edit';
  readonly cwd: string;
  readonly model: string | undefined;
  /** The user's extra arguments, for the adapter to place. */
  readonly args: readonly string[];
  /** For the final text of a `read` call, without `$schema`. The prompt holds it too, so a CLI need not take it. */
  readonly schema: Readonly<Record<string, unknown>> | undefined;
  /** The project's own shell commands, which an `edit` call may run. */
  readonly commands: readonly string[];
  /** What is left under the cost caps, for a CLI that can stop itself. */
  readonly maxCostUsd: number;
  /** A private folder outside the project, removed after the call. */
  readonly scratch: string;
  /** The user's environment, for an adapter that must add to a variable and not replace it. */
  readonly env: Readonly<NodeJS.ProcessEnv>;
}

export interface Launch {
  /** Without the program itself. */
  readonly args: readonly string[];
  /** Laid over `call.env`; undefined removes a variable. */
  readonly env?: Readonly<NodeJS.ProcessEnv>;
  /** Written into `call.scratch` first: each file's text by its name. */
  readonly files?: Readonly<Record<string, string>>;
}

export interface EventReader {
  /** Gets each line of standard output that is a JSON object. Nothing about its shape is certain. */
  read(event: Readonly<Record<string, unknown>>): Update | undefined;
  /**
   * The final text (a structured reply as JSON), or the failure that the events show; the runner adds the host's name
   * and the remedy to its message. Undefined when they show neither, which is reported as a crash with the end of
   * standard error. Not called once a deadline, a cap or an `Update.failure` has ended the program.
   */
  end(exit: Exit): HostResult<string> | undefined;
}

export interface Update {
  /** What the agent is doing, in a few words. */
  readonly activity?: string;
  /** All that this run of the program has used so far, not the increase. `input_tokens` leaves out cached input. */
  readonly usage?: Partial<Usage>;
  /** Ends the program at once, as when it starts to retry a wrong key. */
  readonly failure?: HostFailure;
}

export interface Exit {
  /** Undefined when a signal ended it. */
  readonly exitCode: number | undefined;
  /** The end of each stream. */
  readonly stdout: string;
  readonly stderr: string;
}
