import { join } from 'node:path';
import { TiebreakError } from '../../base/errors.js';
import { LIMITS } from '../../base/limits.js';
import { readBytes } from '../files.js';
import { git, tryGit } from './run.js';

export interface Blob {
  /** Git's object id. */
  readonly id: string;
  /** From the repository's top. */
  readonly path: string;
}

const BATCH_BYTES = LIMITS.gitOutputBytes / 8;

/** Each blob once, with its bytes, or with none if it is over `maxBytes`. Only one batch is in memory at a time. */
export async function* streamBlobs(
  cwd: string,
  ids: readonly string[],
  maxBytes = LIMITS.gitOutputBytes / 2,
): AsyncGenerator<[id: string, bytes: Buffer | undefined]> {
  if (ids.length === 0) return;
  const listing = await git(['cat-file', '--batch-check'], { cwd, input: `${[...new Set(ids)].join('\n')}\n` });
  let batch: { id: string }[] = [];
  let batchBytes = 0;
  for (const row of listing.trim().split('\n')) {
    const [id = '', type, size] = row.split(' ');
    if (type !== 'blob') throw new TiebreakError(`git does not have the object ${id}`, { remedy: 'Run `git fsck`.' });
    if (Number(size) > maxBytes) {
      yield [id, undefined];
      continue;
    }
    batch.push({ id });
    batchBytes += Number(size);
    if (batchBytes > BATCH_BYTES) {
      yield* await readBatch(cwd, batch);
      [batch, batchBytes] = [[], 0];
    }
  }
  yield* await readBatch(cwd, batch);
}

// The index and a commit share nearly all their blobs. An id fixes the bytes, so these never go stale.
let lastRead = new Map<string, Buffer>();

/** Blobs' bytes by id, from at most one git process. For files that may be huge, use `streamBlobs`. */
export async function readBlobs(top: string, blobs: readonly Blob[]): Promise<Map<string, Buffer>> {
  const found = new Map<string, Buffer>();
  const wanted = new Map<string, Blob>();
  for (const blob of blobs) {
    const bytes = lastRead.get(blob.id) ?? readCopyOnDisk(top, blob);
    if (bytes) found.set(blob.id, bytes);
    else wanted.set(blob.id, blob);
  }
  // A small read, such as the config's, must not push out the log.
  if (blobs.length >= lastRead.size / 2) lastRead = found;
  for (const [id, bytes] of await readBatch(top, [...wanted.values()])) found.set(id, bytes);
  return found;
}

async function readBatch(cwd: string, blobs: readonly { id: string; path?: string }[]): Promise<[string, Buffer][]> {
  if (blobs.length === 0) return [];
  const input = blobs.map(({ id }) => `${id}\n`).join('');
  const { stdout, stderr } = await tryGit(['cat-file', '--batch'], { cwd, input });
  let offset = 0;
  return blobs.map(({ id, path }) => {
    const start = stdout.indexOf('\n', offset) + 1;
    const size = Number(/ blob (\d+)\n$/.exec(stdout.toString('latin1', offset, start))?.[1]);
    if (!(start + size < stdout.length)) {
      throw new TiebreakError(`git cannot read the object ${id}`, { path, remedy: stderr.trim() || 'Run `git fsck`.' });
    }
    offset = start + size + 1;
    return [id, stdout.subarray(start, start + size)];
  });
}

/** The file on disk, if it hashes to the blob's id. Most do, and that is cheaper than starting git. */
function readCopyOnDisk(top: string, { id, path }: Blob): Buffer | undefined {
  try {
    const bytes = readBytes(join(top, path), { maxBytes: LIMITS.fragmentBytes });
    if (!bytes) return undefined;
    const hash = process.getBuiltinModule('node:crypto').createHash(id.length === 40 ? 'sha1' : 'sha256');
    return hash.update(`blob ${bytes.length}\0`).update(bytes).digest('hex') === id ? bytes : undefined;
  } catch (error) {
    if (error instanceof TiebreakError) return undefined;
    throw error;
  }
}
