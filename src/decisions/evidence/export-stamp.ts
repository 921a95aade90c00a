import { shortHash } from '../../base/hash.js';

const STAMP = /\n<!-- Written by `tiebreak decisions export` \(format 1, ([\da-f]{12})\)\. -->\n?/;

/** The text with a last line that proves later that nobody has edited it. */
export function addExportStamp(text: string): string {
  return `${text}\n<!-- Written by \`tiebreak decisions export\` (format 1, ${shortHash(text)}). -->\n`;
}

export function removeExportStamp(text: string): string {
  return text.replace(STAMP, '');
}

/** True only for an export that is as it was written. Its lines end in LF. */
export function isUnedited(text: string): boolean {
  return STAMP.exec(text)?.[1] === shortHash(removeExportStamp(text));
}

export function isExport(text: string): boolean {
  return STAMP.test(text);
}
