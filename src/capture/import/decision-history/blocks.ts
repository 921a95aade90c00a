import { TiebreakError } from '../../../base/errors.js';
import { sha256 } from '../../../base/hash.js';
import { findFrontmatter } from '../../../formats/frontmatter.js';
import { closesFence, fenceOpenedBy } from '../../../formats/markdown-lines.js';

export interface HistoryBlock {
  /** Exactly the text that its hash covers. */
  readonly text: string;
  readonly line: number;
  /** `file` is the oldest form, one record with frontmatter. An `open` block lacks its end marker. */
  readonly kind: 'marked' | 'open' | 'file';
}

const MARKER = /^<!-- decision:(start|end) -->\s*$/;

/** Cuts a file at its markers. `stray` is the first line of text that belongs to no block. */
export function blocksOf(text: string): { blocks: HistoryBlock[]; stray?: number } {
  if (findFrontmatter(text)) return { blocks: [{ text, line: 1, kind: 'file' }] };
  const lines = text.split(/(?<=\n)/);
  const shown = fencedMarkers(lines);
  const blocks: HistoryBlock[] = [];
  let start: number | undefined;
  let stray: number | undefined;
  const close = (end: number, kind: HistoryBlock['kind']): void => {
    if (start !== undefined) blocks.push({ text: lines.slice(start, end).join(''), line: start + 1, kind });
    start = undefined;
  };
  for (const [index, line] of lines.entries()) {
    const marker = shown.has(index) ? undefined : MARKER.exec(line)?.[1];
    if (marker === 'start') {
      close(index, 'open');
      start = index;
    } else if (start === undefined && line.trim() !== '') stray ??= index + 1;
    else if (marker === 'end') close(index + 1, 'marked');
  }
  close(lines.length, 'open');
  return { blocks, stray };
}

/** The lines at which a code fence only shows a marker. A fence that is left open hides none. */
function fencedMarkers(lines: readonly string[]): Set<number> {
  const shown = new Set<number>();
  let open: { readonly fence: string; readonly markers: number[] } | undefined;
  for (const [index, line] of lines.entries()) {
    if (!open) {
      const fence = fenceOpenedBy(line);
      if (fence) open = { fence, markers: [] };
    } else if (closesFence(line, open.fence)) {
      for (const marker of open.markers) shown.add(marker);
      open = undefined;
    } else if (MARKER.test(line) && open.markers.push(index) === 2) {
      // An end and then a start: the fence has run on into the next record.
      const [first, second] = open.markers.map((at) => MARKER.exec(lines[at] ?? '')?.[1]);
      if (first === 'end' && second === 'start') open = undefined;
    }
  }
  return shown;
}

/** A block's Markdown, without the markers around it. */
export function markdownOf({ text, kind }: HistoryBlock): string {
  return kind === 'marked' ? text.replace(/^.*/, '').replace(/<!-- decision:end -->\s*$/, '') : text;
}

/** The hash is of the block with its first hash line blanked. */
export function checkIntegrity({ text }: HistoryBlock, stated: string, isYaml: boolean): void {
  const blanked = isYaml
    ? text.replace(/^integrity_sha256:.*$/m, 'integrity_sha256: ""')
    : text.replace(/^- Integrity SHA256:.*$/m, '- Integrity SHA256: ``');
  // Editors add and strip the line end that closes a file.
  const other = blanked.endsWith('\n') ? blanked.slice(0, -1) : `${blanked}\n`;
  if ([blanked, other].some((form) => sha256(form) === stated.toLowerCase())) return;
  throw new TiebreakError('the integrity hash does not match, so the record was edited after it was written', {
    remedy: 'Restore it from git.',
  });
}
