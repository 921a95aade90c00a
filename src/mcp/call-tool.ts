import type { CallToolResult } from '@modelcontextprotocol/server';
import { formatDiagnostic } from '../base/diagnostics.js';
import { errorCode, errorMessage, TiebreakError } from '../base/errors.js';
import { openProject } from '../project/project.js';
import { clip, fitted, ROOM } from './fit.js';
import { argumentName, type Tool } from './tool.js';

const MOST_WARNINGS = 5;

export interface CallOptions {
  /** The project's root. */
  readonly root: string;
  readonly env?: NodeJS.ProcessEnv;
  /** Hears of what is no fault of the caller's. */
  readonly onError?: (error: unknown) => void;
}

/** Opens the project afresh, so that an edit made between two calls is seen, and a broken config ends no session. */
export async function callTool(
  tool: Tool,
  input: object,
  client: string,
  { root, env, onError }: CallOptions,
): Promise<CallToolResult> {
  const warnings: string[] = [];
  try {
    const project = await openProject({ cwd: root, env, onWarning: (one) => warnings.push(formatDiagnostic(one)) });
    const result = { ...fitted(await tool.run(input, { project, client }), ROOM.result), ...someOf(warnings) };
    return { content: [{ type: 'text', text: JSON.stringify(result) }], structuredContent: result };
  } catch (error) {
    const isFault = !(error instanceof TiebreakError) && errorCode(error) === undefined;
    if (isFault) onError?.(error);
    const cause = error instanceof TiebreakError ? formatDiagnostic(error.describe(argumentName)) : errorMessage(error);
    const message = clip(cause, ROOM.item) + (isFault ? '\nThis is a fault in Tiebreak.' : '');
    const lines = [message, ...(someOf(warnings).warnings ?? []).map((warning) => `Warning: ${warning}`)];
    return { content: [{ type: 'text', text: lines.join('\n') }], isError: true };
  }
}

function someOf(warnings: readonly string[]): { warnings?: string[] } {
  if (warnings.length === 0) return {};
  const shown = warnings.slice(0, MOST_WARNINGS).map((warning) => clip(warning, ROOM.warnings / (MOST_WARNINGS + 1)));
  const rest = warnings.length - shown.length;
  return { warnings: rest > 0 ? [...shown, `${rest} more warnings`] : shown };
}
