import { resolve } from 'node:path';
import { TiebreakError } from '../../base/errors.js';
import { isRecord } from '../../base/records.js';
import { rewritten, type ToolEdit } from './edit.js';
import { patchEdits } from './patch.js';
import { replacedIn } from './replace.js';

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

/** The edits that a tool call asks for. Other tools make none that we can foresee. */
export function toolEditsOf({ tool_name: tool, tool_input: input }: Fields, cwd: string): ToolEdit[] {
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
      replacedIn(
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
