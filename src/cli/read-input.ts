import { TiebreakError } from '../base/errors.js';
import { decodeText } from '../formats/utf8.js';
import { readBytes } from '../platform/files.js';

/** The text of a file that a flag names, or of standard input for `-`. */
export async function readInput(file: string, maxBytes: number): Promise<string> {
  const bytes = file === '-' ? await readStandardInput(maxBytes) : readBytes(file, { maxBytes });
  if (!bytes) throw new TiebreakError('no such file', { path: file });
  return decodeText(bytes, file);
}

async function readStandardInput(maxBytes: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin) {
    size += chunk.length;
    if (size > maxBytes) throw new TiebreakError(`standard input is over the limit of ${maxBytes} bytes`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
