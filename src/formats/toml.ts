import { parse, stringify, TomlError } from 'smol-toml';
import { TiebreakError } from '../base/errors.js';
import { nest } from './jsonc.js';
import { detectLineEnd, oneLine, refuseConflictMarkers, spliceLines, splitLines } from './text.js';

export function parseToml(text: string, path: string): unknown {
  const value = attempt(text);
  if (!(value instanceof TomlError)) return value;
  refuseConflictMarkers(text, path);
  const cause = oneLine(splitLines(value.message)[0]?.replace('Invalid TOML document: ', '') ?? '');
  throw new TiebreakError(`not valid TOML: ${cause}`, { path, line: value.line, remedy: 'Correct the syntax.' });
}

/** Adds a table, or items to a list of tables, at the end of valid TOML. Every character that was there stays. */
export function addToToml(text: string, path: string, keys: readonly string[], value: unknown): string {
  const lines = splitLines(text);
  const added = splitLines(stringify(nest(keys, value)).trim());
  const ended = /[^\r\n]$/.test(text) ? text + detectLineEnd(text) : text;
  const edited = spliceLines(ended, lines.length, lines.length, [...(lines.at(-1)?.trim() ? [''] : []), ...added]);
  if (!(attempt(edited) instanceof TomlError)) return edited;
  throw new TiebreakError(`${keys.join('.')} cannot be added, since ${keys[0]} is written inline or is not a table`, {
    path,
    remedy: `Write ${keys[0]} with [headers], then try again.`,
  });
}

function attempt(text: string): unknown {
  try {
    return parse(text, { integersAsBigInt: 'asNeeded' });
  } catch (error) {
    if (error instanceof TomlError) return error;
    throw error;
  }
}
