import { join } from 'node:path';
import { fs } from './fs.js';

/** Lends `work` an empty folder outside the project. */
export async function withScratchFolder<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const folder = fs.mkdtempSync(join(process.getBuiltinModule('node:os').tmpdir(), 'tiebreak-'));
  try {
    return await work(folder);
  } finally {
    fs.rmSync(folder, { recursive: true, force: true });
  }
}
