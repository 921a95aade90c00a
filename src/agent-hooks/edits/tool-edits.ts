import { resolve } from 'node:path';
import { TiebreakError } from '../../base/errors.js';
import { isRecord } from '../../base/records.js';
import { findLines, rewritten, type ToolEdit, withLineFeeds, withStraightQuotes } from './edit.js';
import { patchEdits } from './patch.js';

type Fields = Readonly<Record<string, unknown>>;
type Reader = (input: Fields, cwd: string) => ToolEdit[];

/** By tool. The agents' names do not clash, so a hook that lacks its `--agent` still guards. */
const READERS = new Map<string, Reader>([
  // Claude Code
  ['Write', writing('file_path')],
  ['Edit', replacing('file_path', ['old_string', 'new_string', 'replace_all'], false)],
  ['MultiEdit', replacing('file_path', ['old_string', 'new_string', 'replace_all'], false, 'edits')],
  ['NotebookEdit', (input, cwd) => [{ file: resolve(cwd, textAt(input, 'notebook_path')), apply: () => undefined }]],
  // Gemini CLI
  ['write_file', writing('file_path')],
  ['replace', replacing('file_path', ['old_string', 'new_string', 'allow_multiple'], true)],
  // opencode
  ['write', writing('filePath')],
  ['edit', replacing('filePath', ['oldString', 'newString', 'replaceAll'], true)],
  // Codex, and opencode with OpenAI's models
  ['apply_patch', (input, cwd) => patchEdits(textAt(input, 'patchText' in input ? 'patchText' : 'command'), cwd)],
  ['Bash', patchInShell],
]);

interface Replacement {
  readonly old: string;
  readonly text: string;
  readonly everywhere: boolean;
  /** The tool also takes lines that differ only in their indentation. */
  readonly loosely: boolean;
}

/** The edits that a tool call asks for. Other tools make none that we can foresee. */
export function readToolEdits({ tool_name: tool, tool_input: input }: Fields, cwd: string): ToolEdit[] {
  if (typeof tool !== 'string') throw badPayload('tool_name');
  const read = READERS.get(tool);
  if (!read) return [];
  if (!isRecord(input)) throw badPayload('tool_input');
  return read(input, cwd);
}

function writing(pathKey: string): Reader {
  return (input, cwd) => [
    { file: resolve(cwd, textAt(input, pathKey)), apply: () => Buffer.from(textAt(input, 'content')) },
  ];
}

type Keys = readonly [old: string, text: string, everywhere: string];

function replacing(pathKey: string, [old, text, everywhere]: Keys, loosely: boolean, listKey?: string): Reader {
  return (input, cwd) => {
    const edits = listKey === undefined ? [input] : input[listKey];
    if (!Array.isArray(edits) || !edits.every(isRecord)) throw badPayload('edits');
    const change = (whole: string): string | undefined =>
      applyReplacements(
        whole,
        edits.map((edit) => ({
          old: textAt(edit, old),
          text: textAt(edit, text),
          everywhere: edit[everywhere] === true,
          loosely,
        })),
      );
    return [{ file: resolve(cwd, textAt(input, pathKey)), apply: (current) => rewritten(current, change) }];
  };
}

/** Codex applies a patch by itself when a shell command is nothing but that, after at most one `cd`. */
function patchInShell({ command }: Fields, cwd: string): ToolEdit[] {
  if (typeof command !== 'string') return [];
  const call = /^\s*(?:cd\s+(?:'([^']*)'|"([^"]*)"|([^\s&]+))\s*&&\s*)?apply_?patch\s*<</.exec(command);
  return call ? patchEdits(command, resolve(cwd, call[1] ?? call[2] ?? call[3] ?? '.')) : [];
}

function textAt(fields: Fields, key: string): string {
  const value = fields[key];
  if (typeof value === 'string') return value;
  throw badPayload(key);
}

function badPayload(key: string): TiebreakError {
  return new TiebreakError(`the hook's payload has no usable ${key}`, {
    remedy: 'Send what the agent sends before a tool call.',
  });
}

/** The text after each replacement in turn; undefined if the tool would refuse one. */
function applyReplacements(original: string, replacements: readonly Replacement[]): string | undefined {
  let text: string | undefined = original;
  for (const one of replacements) {
    text = replaced(text, { ...one, old: withLineFeeds(one.old), text: withLineFeeds(one.text) });
    if (text === undefined) return undefined;
  }
  return text;
}

/** By slices, since `String.replace` would read `$&` in the new text as a pattern. */
function replaced(whole: string, { old, text, everywhere, loosely }: Replacement): string | undefined {
  // An empty old text creates a file.
  if (old === '') return whole.trim() === '' ? text : undefined;
  const parts = whole.split(asInFile(whole, old));
  if (parts.length === 1 && loosely) return linesReplaced(whole, old, text);
  return parts.length === 2 || (everywhere && parts.length > 2) ? parts.join(text) : undefined;
}

/** Claude Code lets straight quotes match curly ones in the file. */
function asInFile(whole: string, old: string): string {
  if (whole.includes(old)) return old;
  const start = withStraightQuotes(whole).indexOf(withStraightQuotes(old));
  return start === -1 ? old : whole.slice(start, start + old.length);
}

function linesReplaced(whole: string, old: string, text: string): string | undefined {
  const decodeLines = (some: string): string[] => some.replace(/\n$/, '').split('\n');
  const indentOf = (line = ''): string => line.slice(0, line.length - line.trimStart().length);
  const [lines, wanted] = [whole.split('\n'), decodeLines(old)];
  const at = findLines(lines, wanted);
  if (at === -1) return undefined;
  const [given, real] = [indentOf(wanted[0]), indentOf(lines[at])];
  const indented = decodeLines(text).map((line) => (line.startsWith(given) ? real + line.slice(given.length) : line));
  return [...lines.slice(0, at), ...indented, ...lines.slice(at + wanted.length)].join('\n');
}
