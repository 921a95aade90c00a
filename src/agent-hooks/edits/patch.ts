// The patch format of OpenAI's models, which Codex and opencode apply.
import { resolve } from 'node:path';
import { findLines, rewritten, type ToolEdit, withLineFeeds } from './edit.js';

const SECTION = /^\*\*\* (Add|Update|Delete) File: (.+)$/m;
const MOVE = '*** Move to: ';
const END_OF_FILE = '*** End of File';

/** The edits of the patch in a text, which may be a shell command that holds it. */
export function patchEdits(text: string, cwd: string): ToolEdit[] {
  const patch = withLineFeeds(text);
  const [start, end] = [patch.indexOf('*** Begin Patch'), patch.lastIndexOf('*** End Patch')];
  if (start === -1 || end < start) return [];
  const [, ...parts] = patch.slice(start, end).split(SECTION);
  const edits: ToolEdit[] = [];
  for (let next = 0; next < parts.length; next += 3) {
    const [action, name = '', body = ''] = parts.slice(next, next + 3);
    edits.push(parseEdit(action, resolve(cwd, name.trim()), body.split('\n').slice(1, -1), cwd));
  }
  return edits;
}

function parseEdit(action: string | undefined, file: string, body: readonly string[], cwd: string): ToolEdit {
  if (action === 'Delete') return { file, apply: () => 'deleted' };
  if (action === 'Add') {
    const added = body.filter((line) => line.startsWith('+'));
    return { file, apply: () => Buffer.from(added.map((line) => `${line.slice(1)}\n`).join('')) };
  }
  const target = body[0]?.startsWith(MOVE) ? resolve(cwd, body[0].slice(MOVE.length).trim()) : undefined;
  const hunks = parseHunks(target === undefined ? body : body.slice(1));
  const apply: ToolEdit['apply'] = (current) => current && rewritten(current, (text) => patched(text, hunks));
  return target === undefined || target === file ? { file, apply } : { file: target, from: file, apply };
}

interface Hunk {
  /** A line somewhere above it. */
  readonly heading: string;
  readonly lines: string[];
  endsFile: boolean;
}

function parseHunks(body: readonly string[]): Hunk[] {
  const hunks: Hunk[] = [];
  for (const line of body) {
    const opens = line.startsWith('@@');
    let hunk = hunks.at(-1);
    if (!hunk && line === '') continue;
    if (opens || !hunk) {
      hunk = { heading: opens ? line.slice(2).trim() : '', lines: [], endsFile: false };
      hunks.push(hunk);
    }
    if (line.trimEnd() === END_OF_FILE) hunk.endsFile = true;
    else if (!opens) hunk.lines.push(line);
  }
  // Blank lines between hunks are no context.
  for (const { lines } of hunks) while (lines.at(-1) === '') lines.pop();
  return hunks;
}

function patched(text: string, hunks: readonly Hunk[]): string | undefined {
  let lines = text === '' ? [] : text.replace(/\n$/, '').split('\n');
  const appended: string[][] = [];
  let next = 0;
  for (const hunk of hunks) {
    if (hunk.heading !== '') next = findLines(lines, [hunk.heading], next) + 1;
    if (hunk.heading !== '' && next === 0) return undefined;
    const without = (mark: string): string[] => hunk.lines.flatMap((line) => (line[0] === mark ? [] : line.slice(1)));
    const [old, fresh] = [without('+'), without('-')];
    if (old.length === 0) {
      appended.push(fresh);
      continue;
    }
    const at = findLines(lines, old, hunk.endsFile ? Math.max(next, lines.length - old.length) : next);
    if (at === -1) return undefined;
    lines = [...lines.slice(0, at), ...fresh, ...lines.slice(at + old.length)];
    next = at + fresh.length;
  }
  return [...lines, ...appended.flat()].map((line) => `${line}\n`).join('');
}
