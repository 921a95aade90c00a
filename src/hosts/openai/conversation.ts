import type { ChatCompletionMessageParam as Message } from 'openai/resources/chat/completions';
import { LIMITS } from '../../base/limits.js';
import type { HostRequest, TextRequest } from '../host.js';
import { briefing, oversized, quoteReply, repairRequest } from '../prompt.js';
import { type Reading, readReply } from '../read-reply.js';
import type { Redactor } from '../redact.js';
import type { Completion, ToolCall } from './completion.js';
import type { Turn } from './dialect.js';
import type { Caller, Endpoint } from './endpoint.js';
import { Failed, REFUSAL_REMEDY } from './failure.js';

export interface Participants {
  readonly endpoint: Endpoint;
  readonly redactor: Redactor;
  /** Undefined where the model gets no tools. */
  readonly useTool: ((call: ToolCall) => Promise<string>) | undefined;
}

/** Lets the model read for a few rounds, then takes its answer, with one chance to mend it. Throws `Failed`. */
export async function converse<T>(request: HostRequest<T>, participants: Participants): Promise<T> {
  const { redactor } = participants;
  const messages: Message[] = [
    { role: 'system', content: briefing(request, "The user's message") },
    userMessage(request.material, redactor),
  ];
  const completion = await answerAfterReading(messages, request, participants);
  const first = read(completion, request, redactor);
  if ('value' in first) return first.value;

  messages.push(
    { role: 'assistant', content: quoteReply(redactor.content(completion.text)) },
    { role: 'user', content: repairRequest(first.faults) },
  );
  const repaired = await answerAfterReading(messages, request, { ...participants, useTool: undefined });
  const second = read(repaired, request, redactor);
  if ('value' in second) return second.value;
  const cause = `the model's reply was still invalid after one repair attempt: ${redactor.quote(second.faults.join('; '))}`;
  const remedy =
    repaired.finishReason === 'length'
      ? "Raise hosts.openai.max_output_tokens or the server's context, or use a stronger model."
      : 'Try again, or use a stronger model.';
  throw new Failed({ kind: 'invalid_reply', message: `${cause}. ${remedy}` });
}

/** The same for free text, where only an answer that is cut off or missing is a fault. */
export async function converseFreely(request: TextRequest, participants: Participants): Promise<string> {
  const { redactor } = participants;
  const { text, finishReason } = await answerAfterReading(
    [userMessage(request.prompt, redactor)],
    request,
    participants,
  );
  if (finishReason !== 'length' && text.trim() !== '') return redactor.content(text);
  const message =
    finishReason === 'length'
      ? "the model's reply was cut off at the length limit. Raise hosts.openai.max_output_tokens."
      : "the model's reply is empty. Try again, or use a stronger model.";
  throw new Failed({ kind: 'invalid_reply', message });
}

/** Adds the model's tool calls and their output to `messages`. */
async function answerAfterReading(
  messages: Message[],
  request: Caller & Partial<Pick<Turn, 'reply'>>,
  { endpoint, redactor, useTool }: Participants,
): Promise<Completion> {
  const next = async (offerTools: boolean): Promise<Completion> =>
    unlessRefused(await endpoint.complete({ messages, reply: request.reply, offerTools }, request), redactor);
  let completion = await next(useTool !== undefined);
  for (let left: number = LIMITS.toolRounds; useTool && left > 0 && wantsTools(completion); left--) {
    messages.push(...(await toolExchange(completion, useTool, left === 1)));
    completion = await next(left > 1);
  }
  return completion;
}

function userMessage(text: string, redactor: Redactor): Message {
  const failure = oversized(text);
  if (failure) throw new Failed(failure);
  return { role: 'user', content: redactor.content(text) };
}

function unlessRefused(completion: Completion, redactor: Redactor): Completion {
  const { refusal, finishReason } = completion;
  if (refusal === undefined && finishReason !== 'content_filter') return completion;
  const cause = refusal
    ? `the model refused (${redactor.quote(refusal)})`
    : "the server's content filter held back the reply";
  throw new Failed({ kind: 'refusal', message: `${cause}. ${REFUSAL_REMEDY}` });
}

function wantsTools({ toolCalls, finishReason }: Completion): boolean {
  return toolCalls.length > 0 && finishReason !== 'length';
}

async function toolExchange(
  { text, toolCalls }: Completion,
  useTool: (call: ToolCall) => Promise<string>,
  isLast: boolean,
): Promise<Message[]> {
  const calls = toolCalls.map(({ id, name, arguments: input, original }) => ({
    ...original,
    id,
    type: 'function' as const,
    function: { name, arguments: input },
  }));
  const exchange: Message[] = [{ role: 'assistant', content: text || null, tool_calls: calls }];
  // Every call needs an answer, or the next request is rejected.
  for (const [index, call] of toolCalls.entries()) {
    const output = index < LIMITS.toolCallsPerRound ? await useTool(call) : 'Error: too many calls at once';
    const ending = isLast ? '\n[No more tool calls are possible. Give your answer now.]' : '';
    exchange.push({ role: 'tool', tool_call_id: call.id, content: output + ending });
  }
  return exchange;
}

function read<T>(completion: Completion, request: HostRequest<T>, redactor: Redactor): Reading<T> {
  if (completion.finishReason === 'length')
    return { faults: ['it was cut off at the length limit, so it must be shorter'] };
  if (wantsTools(completion)) return { faults: ['it calls a tool, and none is left to call'] };
  return readReply(completion.text, request, redactor.content);
}
