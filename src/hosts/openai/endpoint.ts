import type { Project } from '../../project/project.js';
import type { TextRequest, Usage } from '../host.js';
import type { Meter } from '../meter.js';
import { redactorFor } from '../redact.js';
import { type Completion, readCompletion, readModelNames } from './completion.js';
import { chatRequest, type Dialect, narrowed, type Turn } from './dialect.js';
import { ADDRESS_REMEDY, Failed, OVERFLOW_REMEDY } from './failure.js';
import { isUnknownModel } from './server-error.js';
import { DEFAULT_MODEL, type OpenAiSettings, serverName } from './settings.js';
import { type CallOptions, type ChatRequest, createTransport } from './transport.js';

/** One server, with what we have learnt about it. */
export interface Endpoint {
  /** Gets one completion, riding out brief trouble and leaving out what the server refuses. Throws `Failed`. */
  complete(turn: Turn, caller: Caller): Promise<Completion>;
}

export type Caller = Omit<TextRequest, 'prompt'>;

const BACKOFF_MS = [500, 2000];
// A longer wait is the run's to make: it can show it, and survive being stopped in it.
const LONGEST_WAIT_MS = 10_000;

// English and code average about four characters a token.
const CHARACTERS_PER_TOKEN = 4;

const SMALLEST_CONTEXT = 2048;
const CONTEXT_SLACK = 16;
const MOST_CHARACTERS_PER_TOKEN = 6;

export function openEndpoint(project: Project, settings: OpenAiSettings, meter: Meter): Endpoint {
  const transport = createTransport(project, settings);
  const { quote } = redactorFor(settings.key);
  const server = serverName(settings);
  let dialect: Dialect = {
    model: settings.model ?? DEFAULT_MODEL,
    format: 'json_schema',
    tools: true,
    maxOutputTokens: settings.maxOutputTokens,
  };

  async function complete(turn: Turn, caller: Caller): Promise<Completion> {
    const { step, issueId, signal } = caller;
    // These let a gateway's log tell the calls apart.
    const options = { headers: { 'X-Tiebreak-Step': encodeURI(step), 'X-Tiebreak-Issue': encodeURI(issueId) }, signal };
    const backoff = [...BACKOFF_MS];
    for (;;) {
      const tried = dialect;
      const request = chatRequest(tried, turn);
      try {
        return await send(request, caller, options);
      } catch (error) {
        if (!(error instanceof Failed)) throw error;
        if (error.failure.kind === 'timeout') meter.record(issueId, step, usageOfExchange(project, request));
        const adapted = await adapt(tried, request, error, options);
        if (adapted) {
          dialect = adapted;
          continue;
        }
        const pause = backoff.shift();
        const wait = error.failure.retryAfterMs ?? pause ?? 0;
        if (!error.transient || pause === undefined || wait > LONGEST_WAIT_MS) throw error;
        await project.clock.sleep(wait, options.signal);
      }
    }
  }

  async function send(request: ChatRequest, { issueId, step }: Caller, options: CallOptions): Promise<Completion> {
    const cap = meter.capReached(issueId);
    if (cap) throw new Failed(cap);
    meter.record(issueId, step, { requests: 1 });
    const body = await transport.chat(request, options);
    const completion = readCompletion(body);
    if (!completion) {
      const cause = `${server} sent something other than a chat completion (${quote(JSON.stringify(body))})`;
      const isPage = typeof body === 'string' && body.trimStart().startsWith('<');
      throw new Failed({ kind: isPage ? 'misconfigured' : 'server', message: `${cause}. ${ADDRESS_REMEDY}` }, !isPage);
    }
    meter.record(issueId, step, usageOfExchange(project, request, completion));
    checkNotTruncated(request, completion);
    return completion;
  }

  async function adapt(
    tried: Dialect,
    request: ChatRequest,
    { failure, serverError }: Failed,
    options: CallOptions,
  ): Promise<Dialect | undefined> {
    if (!serverError || !['server', 'misconfigured', 'overflow'].includes(failure.kind)) return undefined;
    if (isUnknownModel(serverError) && settings.model === undefined && tried.model === DEFAULT_MODEL) {
      return { ...tried, model: await onlyModel(options) };
    }
    const adapted = narrowed(tried, request, serverError);
    if (tried.tools && adapted?.tools === false) {
      project.warn({ message: `${server} takes no tools, so the model judges without reading the repository` });
    }
    return adapted;
  }

  /** Of several models none is picked: they may differ a hundredfold in price. */
  async function onlyModel(options: CallOptions): Promise<string> {
    const names = await transport.listModels(options).then(readModelNames, (error: unknown) => {
      if (error instanceof Failed) return [];
      throw error;
    });
    const [name] = names;
    if (name !== undefined && name !== DEFAULT_MODEL && names.length === 1) return name;
    const offer = names.length > 0 ? ` to one of: ${quote(names.join(', '))}` : '';
    const message = `no model is set, and ${server} needs one. Set hosts.openai.model or OPENAI_MODEL${offer}.`;
    throw new Failed({ kind: 'misconfigured', message });
  }

  return { complete };
}

/** Without a completion, the request is one that the server may have worked on but never answered. */
function usageOfExchange(project: Project, request: ChatRequest, completion?: Completion): Partial<Usage> {
  const estimate = (value: unknown): number => Math.ceil(JSON.stringify(value).length / CHARACTERS_PER_TOKEN);
  if (!completion) return { input_tokens: estimate(request) };
  const { input_tokens, cached_tokens = 0, output_tokens, cost_usd } = completion;
  if (input_tokens === undefined) {
    project.warn({ message: 'the model server reports no token counts, so they are estimated from the text' });
  }
  return {
    input_tokens: (input_tokens ?? estimate(request)) - cached_tokens,
    output_tokens: output_tokens ?? estimate([completion.text, completion.toolCalls]),
    cost_usd,
  };
}

/**
 * Some servers cut a prompt down to their context and say nothing. It shows as a count of tokens that is both too
 * small for the text and as good as a power of two, which context sizes are.
 */
function checkNotTruncated({ messages }: ChatRequest, { input_tokens }: Completion): void {
  if (input_tokens === undefined) return;
  const context = Math.max(SMALLEST_CONTEXT, 2 ** Math.round(Math.log2(input_tokens)));
  if (Math.abs(input_tokens - context) > CONTEXT_SLACK) return;
  const text = messages.map(({ content }) => (typeof content === 'string' ? content : '')).join('');
  // Indentation and the rules of tables take far fewer tokens than their length suggests.
  const length = text.replace(/([ \t=-])\1+/g, '$1').length;
  if (length / input_tokens <= MOST_CHARACTERS_PER_TOKEN) return;
  const cause = `the server read only ${input_tokens} tokens of a prompt of ${text.length} characters, so it truncated it`;
  throw new Failed({ kind: 'overflow', message: `${cause}. ${OVERFLOW_REMEDY}` });
}
