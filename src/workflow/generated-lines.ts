import { splitLines } from '../formats/text.js';
import { intactBlocks } from '../issues/index.js';

/** What stands in one of our blocks; nothing when it is missing or someone has edited it. */
export function generatedLines(text: string, name: string): string[] {
  const lines = splitLines(text);
  const block = intactBlocks(lines).findLast((one) => one.name === name);
  return block ? lines.slice(block.start + 1, block.end - 1) : [];
}
