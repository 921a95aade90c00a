import { errorMessage, TiebreakError } from '../base/errors.js';
import { nestingError, nestsTooDeeply, opensTooDeeply } from './nesting.js';
import { lineAt, oneLine, refuseConflictMarkers } from './text.js';

// Millions of brackets take seconds and hundreds of megabytes to parse, so a long text is measured first.
const LONG_TEXT = 256 * 1024;

/** Parses JSON; a syntax error names the file and, where the engine gives a position, the line. */
export function parseJson(text: string, path: string): unknown {
  if (text.length > LONG_TEXT && opensTooDeeply(text)) throw nestingError({ path });
  const value = parseSyntax(text, path);
  if (nestsTooDeeply(value)) throw nestingError({ path });
  return value;
}

function parseSyntax(text: string, path: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    refuseConflictMarkers(text, path);
    const message = errorMessage(error);
    const cause = oneLine(message.replace(/( in JSON)? at position \d+.*|, (\.\.\.)?".* is not valid JSON$/s, ''));
    throw new TiebreakError(`not valid JSON: ${cause}`, {
      path,
      line: lineAt(text, faultOffset(text, message)),
      remedy: 'Correct the syntax; JSON allows no comments and no trailing commas.',
    });
  }
}

/** V8 gives a position for some faults, and for others only an excerpt with ten characters on either side. */
function faultOffset(text: string, message: string): number {
  const position = /at position (\d+)/.exec(message)?.[1];
  if (position !== undefined) return Number(position);
  const [, cutBefore, excerpt] = /, (\.\.\.)?"(.*)"(?:\.\.\.)? is not valid JSON$/s.exec(message) ?? [];
  if (excerpt === undefined) return text.trimEnd().length;
  const token = /^Unexpected token '(.)'/s.exec(message)?.[1] ?? '';
  return cutBefore ? text.indexOf(excerpt) + 10 : Math.max(0, text.indexOf(token));
}

/** JSON as little-loops writes it: indented by two, with everything outside ASCII escaped. */
export function formatJson(value: unknown): string {
  return JSON.stringify(value, null, 2).replace(
    /[\u007f-\uffff]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}
