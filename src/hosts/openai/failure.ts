import type { HostFailure } from '../host.js';
import { redactorFor } from '../redact.js';
import { classifyError, type ServerError } from './server-error.js';
import { type OpenAiSettings, serverName } from './settings.js';

/** Carries a failure up to `ask`, which returns it as a value. */
export class Failed extends Error {
  constructor(
    readonly failure: HostFailure,
    /** Whether the same request may well succeed a moment later. */
    readonly transient = false,
    readonly serverError?: ServerError,
  ) {
    super(failure.message);
  }
}

export const OVERFLOW_REMEDY =
  'Shorten the issue, or give the model a larger context (OLLAMA_CONTEXT_LENGTH for Ollama, --ctx-size for llama.cpp).';
export const REFUSAL_REMEDY = 'Reword the issue, or use another host for it.';
export const ADDRESS_REMEDY =
  'Check hosts.openai.model, and hosts.openai.base_url or OPENAI_BASE_URL (most end in /v1).';

export function failedWith(error: ServerError, settings: OpenAiSettings): Failed {
  const kind = classifyError(error);
  const { status, retryAfterMs } = error;
  const [cause, remedy] = wording(kind, settings);
  const said = redactorFor(settings.key).quote(error.message);
  const message = `${serverName(settings)} ${cause} (HTTP ${status}${said && `: ${said}`}). ${remedy}`;
  const transient = kind === 'rate_limit' || status === 408 || (kind === 'server' && !isRejection(error));
  return new Failed(
    { kind, message, ...(transient && retryAfterMs !== undefined && { retryAfterMs }) },
    transient,
    error,
  );
}

function isRejection({ status }: ServerError): boolean {
  return status >= 400 && status < 500 && status !== 409;
}

function wording(kind: HostFailure['kind'], { key, keyVariable }: OpenAiSettings): [cause: string, remedy: string] {
  switch (kind) {
    case 'auth':
      return key ? ['refused the key', `Check ${keyVariable}.`] : ['wants a key', `Set ${keyVariable}.`];
    case 'quota':
      return ['says that the quota or credit is used up', 'Add credit or raise the limit, then run again.'];
    case 'rate_limit':
      return ['is at its rate limit', 'Try again later.'];
    case 'overflow':
      return ["says that the request does not fit the model's context", OVERFLOW_REMEDY];
    case 'refusal':
      return ['refused the content', REFUSAL_REMEDY];
    case 'misconfigured':
      return ['does not serve this model at this address', ADDRESS_REMEDY];
    case 'timeout':
      return ['timed out', 'Try again later.'];
    default:
      return ['answered with an error', "Try again later, or look in the server's log."];
  }
}
