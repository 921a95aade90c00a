// A git patch as rows to draw. jsdiff parses it, and finds the words in which two lines differ.
import { diffWordsWithSpace, parsePatch, type StructuredPatch, type StructuredPatchHunk } from 'diff';

export interface DiffFile extends StructuredPatch {
  readonly name: string;
  readonly added: number;
  readonly removed: number;
}

export interface DiffRow {
  readonly kind: 'added' | 'removed' | 'same' | 'note';
  readonly oldLine?: number;
  readonly newLine?: number;
  parts: { readonly text: string; readonly changed?: boolean }[];
}

// These would hide text, or reorder what is read.
const UNSEEN = /[^\P{Cc}\t]|[\u200b\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;
// Lines that differ by more edits than this have too little in common for marked words to help.
const MOST_EDITS = 24;

export function readFiles(patch: string): DiffFile[] {
  if (patch.trim() === '') return [];
  return parsePatch(patch).map((file) => {
    const [from, to] = [file.oldFileName, file.newFileName].map((name = '') => spellOut(name.replace(/^[ab]\//, '')));
    const lines = file.hunks.flatMap((hunk) => hunk.lines);
    const count = (sign: string) => lines.filter((line) => line.startsWith(sign)).length;
    const name = (file.isRename ? `${from} → ${to}` : file.isDelete ? from : to) ?? '';
    return { ...file, name, added: count('+'), removed: count('-') };
  });
}

export function readRows({ hunks }: DiffFile): DiffRow[] {
  return hunks.flatMap((hunk, index) => {
    const before = hunks[index - 1];
    const skipped = hunk.newStart - (before ? before.newStart + before.newLines : 1);
    const rows = markChangedWords(numberLines(hunk));
    const gap = `${skipped} unchanged ${skipped === 1 ? 'line' : 'lines'}`;
    return skipped > 0 ? [{ kind: 'note', parts: [{ text: gap }] }, ...rows] : rows;
  });
}

function numberLines({ lines, oldStart, newStart }: StructuredPatchHunk): DiffRow[] {
  let [oldLine, newLine] = [oldStart, newStart];
  return lines.map((line) => {
    const parts = [{ text: spellOut(line.slice(1).replace(/\r$/, '')) }];
    if (line.startsWith('+')) return { kind: 'added', newLine: newLine++, parts };
    if (line.startsWith('-')) return { kind: 'removed', oldLine: oldLine++, parts };
    if (line.startsWith('\\')) return { kind: 'note', parts };
    return { kind: 'same', oldLine: oldLine++, newLine: newLine++, parts };
  });
}

/** Pairs each run of removed lines with the added lines that follow it, in order. */
function markChangedWords(rows: DiffRow[]): DiffRow[] {
  let removed: DiffRow[] = [];
  let paired = 0;
  for (const row of rows) {
    if (row.kind === 'same' || (row.kind === 'removed' && paired > 0)) [removed, paired] = [[], 0];
    if (row.kind === 'removed') removed.push(row);
    const old = row.kind === 'added' ? removed[paired++] : undefined;
    const words =
      old && diffWordsWithSpace(old.parts[0]?.text ?? '', row.parts[0]?.text ?? '', { maxEditLength: MOST_EDITS });
    if (!old || !words) continue;
    old.parts = words.filter(({ added }) => !added).map(({ value, removed }) => ({ text: value, changed: removed }));
    row.parts = words.filter(({ removed }) => !removed).map(({ value, added }) => ({ text: value, changed: added }));
  }
  return rows;
}

function spellOut(text: string): string {
  return text.replace(UNSEEN, (found) => `⟨U+${found.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}⟩`);
}
