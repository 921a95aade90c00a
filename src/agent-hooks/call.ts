import type { Diagnostic } from '../base/diagnostics.js';
import type { Fault } from '../decisions/index.js';
import type { Finding } from '../rules/index.js';
import type { HookAgent, HookEvent } from './agents.js';

/** What an agent sends a hook. */
export interface HookCall {
  readonly agent: HookAgent;
  readonly event: HookEvent;
  /** Absolute. A relative path in the payload starts here. */
  readonly cwd: string;
  /** Folders whose projects the call may concern. */
  readonly folders: readonly string[];
  /** Undefined where the agent names none. */
  readonly conversation: string | undefined;
  readonly payload: Readonly<Record<string, unknown>>;
  warn(diagnostic: Diagnostic): void;
}

/** An answer with nothing in it is no opinion, never a permission. */
export interface HookAnswer {
  /** What the edit would break in the log. Any blocks it. */
  readonly faults?: readonly Fault[];
  /** The added lines that required rules forbid. Any blocks it. */
  readonly findings?: readonly Finding[];
  /** For the agent's model. */
  readonly text?: string;
}
