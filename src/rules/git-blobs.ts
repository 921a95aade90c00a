import { join } from 'node:path';
import { TiebreakError } from '../base/errors.js';
import { LIMITS } from '../base/limits.js';
import { collectFault } from '../decisions/index.js';
import { readBytes } from '../platform/files.js';
import { tryGit } from '../platform/git.js';

export interface Blob {
  /** Git's object id. */
  readonly id: string;
  /** From the repository's top. */
  readonly path: string;
}

// The index and a commit share nearly all their blobs. An id fixes the bytes, so these never go stale.
let lastRead = new Map<string, Buffer>();

/** Blobs' bytes by id, from at most one git process. */
export async function readBlobs(top: string, blobs: readonly Blob[]): Promise<Map<string, Buffer>> {
  const found = new Map<string, Buffer>();
  const wanted = new Set<string>();
  for (const blob of blobs) {
    const bytes = lastRead.get(blob.id) ?? copyOnDisk(top, blob);
    if (bytes) found.set(blob.id, bytes);
    else wanted.add(blob.id);
  }
  // A small read, such as the config's, must not push out the log.
  if (blobs.length >= lastRead.size / 2) lastRead = found;
  if (wanted.size === 0) return found;
  const { stdout, stderr } = await tryGit(['cat-file', '--batch'], { cwd: top, input: `${[...wanted].join('\n')}\n` });
  let offset = 0;
  for (const id of wanted) {
    const start = stdout.indexOf('\n', offset) + 1;
    const size = Number(/ blob (\d+)\n$/.exec(stdout.toString('latin1', offset, start))?.[1]);
    if (!(start + size < stdout.length)) {
      const remedy = stderr.trim() || 'Run `git fsck`.';
      throw new TiebreakError(`git cannot read the object ${id}`, {
        path: blobs.find((blob) => blob.id === id)?.path,
        remedy,
      });
    }
    found.set(id, stdout.subarray(start, start + size));
    offset = start + size + 1;
  }
  return found;
}

/** The file on disk, if it hashes to the blob's id. Most do, and that is cheaper than starting git. */
function copyOnDisk(top: string, { id, path }: Blob): Buffer | undefined {
  const bytes = collectFault([], () => readBytes(join(top, path), { maxBytes: LIMITS.fragmentBytes }));
  if (!bytes) return undefined;
  const hash = process.getBuiltinModule('node:crypto').createHash(id.length === 40 ? 'sha1' : 'sha256');
  return hash.update(`blob ${bytes.length}\0`).update(bytes).digest('hex') === id ? bytes : undefined;
}
