import { stripVTControlCharacters } from 'node:util';
import type { HostFailure, HostResult } from '../host.js';
import { classifyError, readServerError } from '../openai/server-error.js';
import type { AgentCall, EventReader, Update } from './adapter.js';
import { asAmount, asRecord, asText, editTally, type Fields, parseEvent, toolActivity } from './events.js';

const EDIT_TOOLS = new Set(['write', 'edit', 'apply_patch']);
const REFUSED = /^The user (has specified a rule|rejected permission)|^Model tried to call unavailable tool/;

/** There is no closing event: a run is whole when its last step finished without asking for a tool. */
export function opencodeReader({ access, cwd }: AgentCall): EventReader {
  const used = { requests: 0, input_tokens: 0, output_tokens: 0, cost_usd: 0 };
  const edits = editTally(access);
  let text = '';
  let finished = false;
  let error: Fields | undefined;
  let recovered = false;

  function stepStarted(): void {
    recovered ||= error !== undefined;
    error = undefined;
    finished = false;
    text = '';
  }

  function toolUsed({ tool, state }: Fields): Update {
    const { status, input, error: said } = asRecord(state);
    const isEdit = EDIT_TOOLS.has(asText(tool));
    const activity = toolActivity(asText(tool), asRecord(input), { edits: isEdit, cwd });
    if (isEdit && status === 'completed') edits.made();
    else if (isEdit && REFUSED.test(asText(said))) edits.refused(activity);
    return { activity };
  }

  function stepFinished({ reason, tokens, cost }: Fields): Update {
    const { input, output, reasoning, cache } = asRecord(tokens);
    used.requests += 1;
    used.input_tokens += asAmount(input) + asAmount(asRecord(cache).write);
    used.output_tokens += asAmount(output) + asAmount(reasoning);
    used.cost_usd += asAmount(cost);
    finished = reason !== 'tool-calls';
    return { usage: { ...used } };
  }

  return {
    read(event) {
      const part = asRecord(event.part);
      if (event.type === 'tool_use') return toolUsed(part);
      if (event.type === 'step_finish') return stepFinished(part);
      if (event.type === 'text' && !part.synthetic) text += asText(part.text);
      if (event.type === 'error') error = asRecord(event.error);
      if (event.type === 'step_start') stepStarted();
      return undefined;
    },
    end({ exitCode, stderr }) {
      if (error) return { ok: false, failure: toFailure(error, stderr) };
      // It compacts a session that overflows and goes on, but then exits 1 even if the work gets done.
      if (finished && (exitCode === 0 || (recovered && exitCode === 1))) return edits.result(text);
      return used.requests === 0 ? failureToStart(stderr) : undefined;
    },
  };
}

const DATABASE_TAKEN = /\b(CREATE|ALTER) (TABLE|INDEX|UNIQUE)|database is locked/;
const DATABASE_WAIT_MS = 3000;

function failureToStart(stderr: string): HostResult<never> | undefined {
  const [complaint] = /^Error: Config.*/ms.exec(stripVTControlCharacters(stderr)) ?? [];
  if (complaint) return { ok: false, failure: { kind: 'misconfigured', message: complaint } };
  if (!DATABASE_TAKEN.test(stderr)) return undefined;
  // Workers that start together race to set up its database. A private one would lack the logins that it holds.
  const message = 'another opencode was using its database';
  return { ok: false, failure: { kind: 'rate_limit', message, retryAfterMs: DATABASE_WAIT_MS } };
}

const KIND_BY_NAME: ReadonlyMap<string, HostFailure['kind']> = new Map([
  ['ProviderAuthError', 'auth'],
  ['ContextOverflowError', 'overflow'],
  ['ContentFilterError', 'refusal'],
  ['MessageOutputLengthError', 'invalid_reply'],
  ['ProviderModelNotFoundError', 'misconfigured'],
  ['ProviderNoProvidersError', 'misconfigured'],
  ['ProviderNoModelsError', 'misconfigured'],
  ['ProviderInitError', 'misconfigured'],
]);

function toFailure(error: Fields, log: string): HostFailure {
  const data = asRecord(error.data);
  if (error.name === 'APIError') return serviceFailure(data);
  const [name, message] = logged(asText(data.ref), log) ?? [asText(error.name), asText(data.message)];
  return { kind: KIND_BY_NAME.get(name) ?? 'crashed', message: message || name };
}

/** The name and message that the log gives for an error that the event only refers to. */
function logged(reference: string, log: string): [name: string, message: string] | undefined {
  const entries = [...log.matchAll(/ ref=(\S+) error="(\w+): ((?:\\.|[^"\\\n])*)"/g)];
  const [, , name, message = ''] = entries.find(([, ref]) => ref === reference) ?? [];
  return name === undefined ? undefined : [name, message];
}

function serviceFailure({ message: said, statusCode, responseBody, responseHeaders }: Fields): HostFailure {
  const message = asText(said);
  if (typeof statusCode !== 'number') {
    return { kind: /^(Cannot|Unable to) connect/.test(message) ? 'unreachable' : 'server', message };
  }
  const given = asRecord(responseHeaders);
  const headers = new Headers();
  for (const name of ['retry-after', 'retry-after-ms']) headers.set(name, asText(given[name]).replace(/[^ -~]/g, ''));
  const body = parseEvent(asText(responseBody)) ?? message;
  const error = readServerError(statusCode, body, headers, new Date(asText(given.date)));
  const kind = classifyError(error);
  const { retryAfterMs } = error;
  return {
    kind,
    message: `HTTP ${statusCode}: ${message}`,
    ...(kind === 'rate_limit' && retryAfterMs !== undefined && { retryAfterMs }),
  };
}
