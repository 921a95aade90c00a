// Finds an issue's frontmatter, in whatever state people, merges and other tools have left it.

import type { Diagnostic } from '../base/diagnostics.js';
import { TiebreakError } from '../base/errors.js';
import { LIMITS } from '../base/limits.js';
import { isRecord } from '../base/records.js';
import { type Line, nextLine, nextProseLine } from '../formats/markdown-lines.js';
import type { Fields } from './issue.js';

export interface Block {
  /** The lines between the fences. */
  readonly lines: readonly Line[];
  /** The line of the opening fence, from 0. */
  readonly open: number;
}

export interface Head {
  /** The block that opens the file. If it is never closed, it ends at the first heading. */
  readonly opening?: Block;
  /** Blocks of keys further down, before the first H2. */
  readonly later: readonly Block[];
  /** The last line of the opening block, which the body follows. */
  readonly last?: Line;
  readonly damage?: { readonly kind: 'unclosed' | 'conflicted'; readonly index: number };
}

/** A top-level key with the lines that continue its value. */
export interface Entry {
  readonly key: string;
  /** The first line up to and including the colon. */
  readonly lead: string;
  readonly lines: Line[];
}

const KEY_LEAD = /^(?:"([^"]*)"|'([^']*)'|([^\s#'"[{>|<=-][^:]*)):(?=[ \t]|$)/;
const CLOSING_FENCE = /^(?:---|\.\.\.)\s*$/;
const CONFLICT_MARKER = /^(?:[<>|]{7}(?: |$)|={7}$)/;

export interface BlockReading {
  readonly fields: Fields;
  /** Why the block is not valid YAML. Its keys were then read one by one. */
  readonly fault?: Diagnostic;
}

export function findHead(text: string): Head {
  let fence = nextLine(text);
  while (fence?.text.trim() === '') fence = nextLine(text, fence);
  if (fence?.text.trim() !== '---') return { later: laterBlocks(text), damage: conflictAtTop(text) };
  const open = fence.index;
  const lines: Line[] = [];
  let close = nextLine(text, fence);
  for (; close && !CLOSING_FENCE.test(close.text); close = nextLine(text, close)) lines.push(close);

  const heading = lines.findIndex((line, at) => /^#{1,6} /.test(line.text) && !lines[at - 1]?.text.trim());
  // A `---` rule in the body looks like the closing fence; the prose above it gives it away.
  if (!close || (heading !== -1 && !lines.slice(heading).every((line) => looksLikeFrontmatter(line.text)))) {
    const opening = { open, lines: heading === -1 ? lines : lines.slice(0, heading) };
    return { opening, later: [], last: opening.lines.at(-1) ?? fence, damage: { kind: 'unclosed', index: open } };
  }
  const marker = lines.find((line) => CONFLICT_MARKER.test(line.text));
  const damage = marker && ({ kind: 'conflicted', index: marker.index } as const);
  return { opening: { open, lines }, later: laterBlocks(text, close), last: close, damage };
}

/** Every block, for parsing. More than the limits allow is refused, since broken YAML is slow to read. */
export function listBlocks({ opening, later }: Head, path?: string): readonly Block[] {
  const blocks = opening ? [opening, ...later] : later;
  const { frontmatterLines, frontmatterCharacters } = LIMITS;
  let lines = 0;
  let characters = 0;
  for (const block of blocks) {
    lines += block.lines.length;
    for (const { text } of block.lines) characters += text.length;
  }
  if (lines <= frontmatterLines && characters <= frontmatterCharacters) return blocks;
  throw new TiebreakError(`the frontmatter is over ${frontmatterLines} lines or ${frontmatterCharacters} characters`, {
    path,
    line: 1,
    remedy: 'Move long text into the body.',
  });
}

/** Splits a block by its layout alone, so that it works on broken YAML too. */
export function splitEntries(block: Block): Entry[] {
  const entries: Entry[] = [];
  let current: Entry | undefined;
  let gap: Line[] = [];
  for (const line of block.lines) {
    const match = KEY_LEAD.exec(line.text);
    if (/^\s*(#|$)/.test(line.text)) {
      gap.push(line);
      continue;
    }
    if (match) {
      current = { key: match[1] ?? match[2] ?? match[3]?.trimEnd() ?? '', lead: match[0], lines: [line] };
      entries.push(current);
    } else if (/^(?:[ \t\]}]|-(?: |$))/.test(line.text)) for (const part of [...gap, line]) current?.lines.push(part);
    else current = undefined;
    gap = [];
  }
  return entries;
}

/** True for a blank line, a key, a list item or an indented line. */
export function looksLikeYaml(line: string): boolean {
  return /^(?:$|\s|-(?: |$)|["']?[\w.-]+["']? *:(?:\s|$))/.test(line);
}

function looksLikeFrontmatter(line: string): boolean {
  return looksLikeYaml(line) || KEY_LEAD.test(line) || /^[#\]}]/.test(line) || CONFLICT_MARKER.test(line);
}

function laterBlocks(text: string, after?: Line): Block[] {
  const blocks: Block[] = [];
  let current: { open: number; lines: Line[] } | undefined;
  for (let line = nextProseLine(text, after); line; line = nextProseLine(text, line)) {
    if (line.text.startsWith('## ')) break;
    if (line.text.trimEnd() === '---') {
      const isMap = KEY_LEAD.test(current?.lines[0]?.text ?? '');
      if (current && isMap) blocks.push(current);
      current = isMap ? undefined : { open: line.index, lines: [] };
    } else if (looksLikeYaml(line.text)) current?.lines.push(line);
    else current = undefined;
  }
  return blocks;
}

/** When both sides of a merge added the file, the markers stand outside the fences. */
function conflictAtTop(text: string): Head['damage'] {
  return text.startsWith('<<<<<<< ') ? { kind: 'conflicted', index: 0 } : undefined;
}

/** A scalar's text. Undefined for a missing key, an empty value, `null`, `~`, a list or a map. */
export function textField(fields: Fields, key: string): string | undefined {
  return scalarText(fields[key]);
}

/** A list, or one comma-separated string. */
export function listField(fields: Fields, key: string): string[] {
  const value = fields[key];
  const items: unknown[] = Array.isArray(value) ? value : (scalarText(value)?.split(',') ?? []);
  // `- BUG-1: why` is a map to YAML.
  return items.flatMap((item) => (isRecord(item) ? Object.keys(item) : (scalarText(item) ?? [])));
}

/** A whole number, also when it is typed as `90.0` or `90%`. */
export function numberField(fields: Fields, key: string): number | undefined {
  const digits = /^(\d{1,9})(?:\.0+|\s?%)?$/.exec(textField(fields, key) ?? '')?.[1];
  return digits === undefined ? undefined : Number(digits);
}

function scalarText(value: unknown): string | undefined {
  const text = typeof value === 'string' ? value.trim() : '';
  return /^(?:|~|null|Null|NULL)$/.test(text) ? undefined : text;
}
