import { join } from 'node:path';
import { TiebreakError } from '../../base/errors.js';
import { LIMITS } from '../../base/limits.js';
import { type Ref, refHash, staysInside } from '../../decisions/index.js';
import { decodeLeniently } from '../../formats/utf8.js';
import { readBytes } from '../../platform/files.js';
import type { Project } from '../../project/project.js';
import type { ReadReference } from './passages.js';

/** Reads each snapshot once. Only the very bytes that an entry recorded count as its evidence. */
export function referenceReader(project: Project): ReadReference {
  const texts = new Map<string, string | undefined>();
  return (ref) => {
    const key = `${ref.hash} ${ref.path}`;
    if (!texts.has(key)) texts.set(key, read(project, ref));
    return texts.get(key);
  };
}

function read(project: Project, { path, hash }: Ref): string | undefined {
  try {
    const bytes =
      staysInside(path) && readBytes(join(project.root, path), { name: path, maxBytes: LIMITS.referenceBytes });
    if (bytes && refHash(bytes) === hash) return decodeLeniently(bytes);
  } catch (error) {
    if (!(error instanceof TiebreakError)) throw error;
  }
  const message = 'this reference is missing or not as it was recorded, so it is not searched';
  project.warn({ path, message, remedy: 'Run tiebreak verify.' });
  return undefined;
}
