// diff2html reads the patch and draws each file. It escapes all that the patch holds.
import { html, parse } from 'diff2html';

export type DiffFile = ReturnType<typeof parse>[number];

// A lone carriage return would end the line for the parser, and a mark of direction would reorder what is read.
const UNSEEN = /\r(?!\n)|[^\P{Cc}\t\n\r]|[\u200b\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

export function parseDiff(patch: string): DiffFile[] {
  const spell = (character: string) => `⟨U+${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}⟩`;
  return parse(patch.replace(UNSEEN, spell));
}

export function renderFile(file: DiffFile): string {
  return html([file], {
    drawFileList: false,
    matching: 'lines',
    matchingMaxComparisons: 400,
    maxLineLengthHighlight: 500,
  });
}
