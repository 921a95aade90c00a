import type { Format } from '../formats/schema.js';

/** What a step takes its judgement from: our own heuristics, or a model. */
export type Host = BuiltinHost | ModelHost;

/** Uses no model. Each step holds its own heuristic for it. */
export interface BuiltinHost {
  readonly kind: 'builtin';
  readonly name: 'builtin';
}

export interface ModelHost {
  readonly kind: 'model';
  readonly name: string;
  /** The model set for a step, else the host's own. Undefined leaves the choice to the service. */
  modelFor(step?: string): string | undefined;
  /** Never rejects for a fault of the model or its service. It rejects only when the request's signal aborts. */
  ask<T>(request: HostRequest<T>): Promise<HostResult<T>>;
  /** Settles as `ask` does, with free text. It changes no file. */
  tell(request: TextRequest): Promise<HostResult<string>>;
  /** The total of its meter, which it may share with another host. */
  usage(): Usage;
}

/** A model host that can also edit files. */
export interface AgentHost extends ModelHost {
  /** Settles as `ask` does. Success says only that the agent ended of its own accord; the value is its last message. */
  edit(request: EditRequest): Promise<HostResult<string>>;
}

export interface TextRequest {
  readonly step: string;
  readonly issueId: string;
  readonly prompt: string;
  readonly signal?: AbortSignal;
}

export interface EditRequest {
  /** `implement` by default. */
  readonly step?: string;
  readonly issueId: string;
  /** The only folder that the agent may change. */
  readonly cwd: string;
  readonly prompt: string;
  /** The project's own commands, which an agent that asks before running any may run. */
  readonly commands: readonly string[];
  /** Added to the agent's environment; undefined removes a variable. */
  readonly env: Readonly<NodeJS.ProcessEnv>;
  /** Hears what the agent is doing, in a few words. */
  readonly onActivity?: (activity: string) => void;
  readonly signal?: AbortSignal;
}

export interface HostRequest<T> {
  readonly step: string;
  readonly issueId: string;
  /** What the step wants; it holds no text from the project. */
  readonly instructions: string;
  /** The issue and whatever else the model should judge. */
  readonly material: string;
  /** The reply is checked against this here, whatever the service promises. */
  readonly reply: Format<T>;
  /** Faults that a schema cannot express, such as an option left unscored. They count like schema faults. */
  readonly faultsOf?: (reply: T) => readonly string[];
  readonly signal?: AbortSignal;
}

export type HostResult<T> =
  { readonly ok: true; readonly value: T } | { readonly ok: false; readonly failure: HostFailure };

export interface HostFailure {
  readonly kind:
    | 'auth'
    | 'quota'
    | 'budget'
    | 'issue_budget'
    | 'misconfigured'
    | 'unreachable'
    | 'rate_limit'
    | 'server'
    | 'timeout'
    | 'overflow'
    | 'refusal'
    | 'denied'
    | 'crashed'
    | 'invalid_reply';
  /** The cause and its remedy. It never holds a secret. */
  readonly message: string;
  /** How long the service asked us to wait. */
  readonly retryAfterMs?: number;
}

export interface Usage {
  readonly requests: number;
  /** Without what the service read from its cache. */
  readonly input_tokens: number;
  readonly output_tokens: number;
  /** As far as the host reports it. */
  readonly cost_usd: number;
}

export const NO_USAGE: Usage = { requests: 0, input_tokens: 0, output_tokens: 0, cost_usd: 0 };

/** How records name who judged: `builtin`, or `openai/MODEL`. */
export function hostLabel(host: Host, step?: string): string {
  const model = host.kind === 'model' && host.modelFor(step);
  return model ? `${host.name}/${model}` : host.name;
}

export function getUsage(host: Host): Usage {
  return host.kind === 'model' ? host.usage() : NO_USAGE;
}

const FATAL: ReadonlySet<HostFailure['kind']> = new Set(['auth', 'quota', 'budget', 'misconfigured', 'unreachable']);

/** True when every later call would fail the same way, so that a run should stop at once. */
export function isFatal(failure: HostFailure): boolean {
  return FATAL.has(failure.kind);
}
