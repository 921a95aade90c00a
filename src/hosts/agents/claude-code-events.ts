import type { HostFailure, HostResult, Usage } from '../host.js';
import type { AgentCall, EventReader, Exit, Update } from './adapter.js';
import { failureOfResult, failureOfRetry, refusedArguments } from './claude-code-failure.js';
import { amountOf, type Fields, recordOf, recordsOf, textOf } from './event-fields.js';
import { toolActivity } from './tool-activity.js';

const EDIT_TOOLS: ReadonlySet<unknown> = new Set(['Edit', 'Write', 'NotebookEdit']);

/** Adds up what a call has used. Input that is written to the cache counts; input that is read from it does not. */
class ClaudeCodeUsage {
  private readonly used = { requests: 0, input_tokens: 0, output_tokens: 0, cost_usd: 0 };
  private current = { id: '', input: 0, output: 0 };

  get total(): Usage {
    return { ...this.used };
  }

  /** One message comes several times: as it starts, and again with each block of its content. */
  message({ id, usage }: Fields): void {
    if (textOf(id) !== this.current.id) {
      this.current = { id: textOf(id), input: 0, output: 0 };
      this.used.requests += 1;
    }
    this.grown(recordOf(usage));
  }

  /** The counts of the latest message so far. */
  grown(usage: Fields): void {
    const input = Math.max(this.current.input, uncachedInput(usage));
    const output = Math.max(this.current.output, amountOf(usage.output_tokens));
    this.used.input_tokens += input - this.current.input;
    this.used.output_tokens += output - this.current.output;
    this.current = { id: this.current.id, input, output };
  }

  /** The closing event also counts requests that were never shown, such as those that compact the conversation. */
  result({ modelUsage, total_cost_usd: cost }: Fields): void {
    const models = recordsOf(Object.values(recordOf(modelUsage)));
    const sum = (key: string): number => models.reduce((total, model) => total + amountOf(model[key]), 0);
    this.used.input_tokens = Math.max(this.used.input_tokens, sum('inputTokens') + sum('cacheCreationInputTokens'));
    this.used.output_tokens = Math.max(this.used.output_tokens, sum('outputTokens'));
    this.used.cost_usd = Math.max(this.used.cost_usd, amountOf(cost));
  }
}

export function claudeCodeReader(call: AgentCall): EventReader {
  return new Reader(call);
}

class Reader implements EventReader {
  private readonly usage = new ClaudeCodeUsage();
  /** The tool of each call that has no result yet, by the call's id. */
  private readonly running = new Map<unknown, unknown>();
  private edited = false;
  private ranSinceFailedEdit = false;
  private error: unknown;
  private retryAfterMs = 0;
  private result: Fields | undefined;

  constructor(private readonly call: AgentCall) {}

  read(event: Fields): Update | undefined {
    if (event.type === 'stream_event') return this.streamed(recordOf(event.event));
    if (event.type === 'assistant') return this.said(event);
    if (event.type === 'user') this.noteToolResults(recordsOf(recordOf(event.message).content));
    if (event.type === 'rate_limit_event') this.retryAfterMs = waitFor(event);
    if (event.type === 'system' && event.subtype === 'api_retry') {
      const failure = failureOfRetry(event, this.usage.total.requests > 0);
      return failure ? { failure } : { activity: 'waiting for the service' };
    }
    if (event.type !== 'result') return undefined;
    this.result = event;
    this.usage.result(event);
    return { usage: this.usage.total };
  }

  // The exit code says little: it is 0 after SIGINT, and `subtype` is "success" after an API error.
  end(exit: Exit): HostResult<string> | undefined {
    const { result, retryAfterMs } = this;
    if (result === undefined) return refusedArguments(exit);
    const failure = result.is_error === false ? this.denial(result) : failureOfResult(result, this.error);
    if (failure?.kind === 'rate_limit' && retryAfterMs > 0) return { ok: false, failure: { ...failure, retryAfterMs } };
    if (failure) return { ok: false, failure };
    const { structured_output: data } = result;
    return { ok: true, value: data === undefined || data === null ? textOf(result.result) : JSON.stringify(data) };
  }

  private streamed(part: Fields): Update | undefined {
    if (part.type === 'message_start') this.usage.message(recordOf(part.message));
    else if (part.type === 'message_delta') this.usage.grown(recordOf(part.usage));
    else return undefined;
    return { usage: this.usage.total };
  }

  private said(event: Fields): Update | undefined {
    this.error = event.error;
    if (event.error) return undefined;
    const message = recordOf(event.message);
    this.usage.message(message);
    const calls = recordsOf(message.content).filter(({ type }) => type === 'tool_use');
    for (const { id, name } of calls) this.running.set(id, name);
    const last = calls.at(-1);
    return { usage: this.usage.total, ...(last && { activity: this.describe(last.name, last.input) }) };
  }

  private noteToolResults(blocks: readonly Fields[]): void {
    for (const { tool_use_id: id, is_error: failed } of blocks) {
      const tool = this.running.get(id);
      this.running.delete(id);
      if (EDIT_TOOLS.has(tool)) {
        this.edited ||= !failed;
        this.ranSinceFailedEdit = false;
      }
      if (tool === 'Bash' && !failed) this.ranSinceFailedEdit = true;
    }
  }

  /** Agents often try something that is refused and then find another way. It is a failure only if they found none. */
  private denial(result: Fields): HostFailure | undefined {
    if (this.call.access === 'read' || this.edited || this.ranSinceFailedEdit) return undefined;
    const refused = recordsOf(result.permission_denials).find(({ tool_name: tool }) => EDIT_TOOLS.has(tool));
    return refused && { kind: 'denied', message: this.describe(refused.tool_name, refused.tool_input) };
  }

  private describe(tool: unknown, input: unknown): string {
    if (tool === 'StructuredOutput') return 'answering';
    return toolActivity(textOf(tool), recordOf(input), { edits: EDIT_TOOLS.has(tool), cwd: this.call.cwd });
  }
}

/** A subscription's limit says when its window ends, in seconds since 1970. */
function waitFor(event: Fields): number {
  const { status, resetsAt } = recordOf(event.rate_limit_info);
  const now = Date.parse(textOf(event.written_at)) || Date.now();
  return status === 'rejected' ? amountOf(resetsAt) * 1000 - now : 0;
}

function uncachedInput(usage: Fields): number {
  return amountOf(usage.input_tokens) + amountOf(usage.cache_creation_input_tokens);
}
