import type { Context } from 'hono';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import { type Diagnostic, formatDiagnostic } from '../../base/diagnostics.js';
import { ChangedError, errorCode, errorMessage, TiebreakError, UsageError } from '../../base/errors.js';
import type { Failure } from '../api.js';

/** JSON for the page's own calls, and plain words for a person who opened an address. */
export function refuse(context: Context, status: ContentfulStatusCode, error: Diagnostic): Response {
  if (context.req.path.startsWith('/api/')) return context.json({ error } satisfies Failure, status);
  return context.text(`Tiebreak: ${formatDiagnostic(error)}\n`, status);
}

/** The reply to something thrown. `onError` hears of what is no fault of the caller's. */
export function refuseFor(context: Context, error: unknown, onError: (error: unknown) => void): Response {
  if (error instanceof ChangedError) {
    return refuse(context, 409, { ...error.diagnostic, remedy: 'Look at it as it now stands, then answer again.' });
  }
  if (error instanceof TiebreakError) {
    const diagnostic = error.describe((field) => field);
    return refuse(context, error instanceof UsageError ? 400 : 422, diagnostic);
  }
  onError(error);
  const remedy = errorCode(error) === undefined ? 'This is a fault in Tiebreak.' : undefined;
  return refuse(context, 500, { message: errorMessage(error), remedy });
}
