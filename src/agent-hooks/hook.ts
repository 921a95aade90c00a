import { resolve } from 'node:path';
import type { Diagnostic } from '../base/diagnostics.js';
import { TiebreakError } from '../base/errors.js';
import { isRecord } from '../base/records.js';
import { eventNamed, HOOK_EVENTS, type HookAgent, type HookEvent, replyWith } from './agents.js';
import type { HookAnswer, HookCall } from './call.js';

interface HookInput {
  /** As `pre-tool-use`, or as the agent calls it. */
  readonly event: string;
  readonly agent?: HookAgent;
  /** Called only for a known event, so that a mistyped one does not wait for input. */
  readPayload(): Promise<unknown>;
  readonly cwd?: string;
}

export interface HookVerdict extends Required<HookAnswer> {
  readonly blocked: boolean;
  /** `text` in the form that the agent reads; null when there is nothing to say. */
  readonly reply: string | object | null;
  readonly warnings: readonly Diagnostic[];
}

/** Answers one event of an agent. It takes no project, since the payload says where the agent works. */
export async function runHook({ event: name, agent = 'claude-code', ...input }: HookInput): Promise<HookVerdict> {
  const event = knownEvent(name);
  const payload = (await input.readPayload()) ?? (event === 'session-start' ? {} : undefined);
  if (!isRecord(payload)) throw new TiebreakError("the hook's payload is not a JSON object");
  const own = resolve(input.cwd ?? '.');
  const cwd = typeof payload.cwd === 'string' ? resolve(own, payload.cwd) : own;
  const warnings: Diagnostic[] = [];
  const warn = (diagnostic: Diagnostic): void => void warnings.push(diagnostic);
  const call = { agent, event, cwd, folders: [cwd, own], conversation: identifyConversation(payload), payload, warn };
  const { faults = [], findings = [], text = '' } = await answer(call);
  const reply = text === '' ? null : replyWith(agent, event, text);
  return { blocked: faults.length + findings.length > 0, faults, findings, text, reply, warnings };
}

/** Each event's code loads on demand, since a hook runs on every edit. */
async function answer(call: HookCall): Promise<HookAnswer> {
  if (call.event === 'session-start') return (await import('./session-start.js')).startSession(call);
  return (await import('./tool-use.js')).judgeToolUse(call);
}

function knownEvent(name: string): HookEvent {
  const event = eventNamed(name);
  if (event) return event;
  const cause = name === '' ? 'no hook event was given' : `there is no hook event ${JSON.stringify(name)}`;
  throw new TiebreakError(cause, { remedy: `Give one of: ${HOOK_EVENTS.join(', ')}, or stats.` });
}

/** A subagent shares its parent's session, but has seen nothing of what the parent was told. */
function identifyConversation({ session_id, transcript_path, agent_id }: HookCall['payload']): string | undefined {
  const session = [session_id, transcript_path].find((id): id is string => typeof id === 'string' && id !== '');
  return session !== undefined && typeof agent_id === 'string' ? `${session}/${agent_id}` : session;
}
