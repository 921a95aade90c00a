import { basename, extname } from 'node:path';
import type { Diagnostic } from '../../base/diagnostics.js';
import { sha256 } from '../../base/hash.js';
import type { Entry } from '../entry.js';
import type { Excerpt } from './excerpt.js';

export type Ref = NonNullable<Entry['refs']>[number];

export const REFS_FOLDER = '.ll/refs';

/** Line ends count as line feeds, so that a checkout which converts them keeps the hash. */
export function refHash(bytes: Buffer): string {
  return `sha256:${sha256(Buffer.from(bytes.toString('latin1').replaceAll('\r\n', '\n'), 'latin1'))}`;
}

/** The snapshots that `refFaults` will ask for. A path that leaves the project is never among them. */
export function refPaths(entry: Entry): string[] {
  return (entry.refs ?? []).map(({ path }) => path).filter(staysInside);
}

/** What is wrong with an entry's snapshots. The faults name no file: the caller knows which one holds the entry. */
export function refFaults(entry: Entry, read: (path: string) => Buffer | undefined): Diagnostic[] {
  return (entry.refs ?? []).flatMap(({ path, hash }) => {
    const fault = (cause: string, remedy: string): Diagnostic[] => [
      { message: `the reference ${path} of entry ${entry.id} ${cause}`, remedy },
    ];
    if (!staysInside(path)) {
      return fault('is not a plain path inside the project', 'Give it from the project root, without `..`.');
    }
    const bytes = read(path);
    if (bytes === undefined) return fault('is missing', 'Restore the file, and commit it with the entry.');
    if (refHash(bytes) === hash) return [];
    return fault('does not match its hash', 'Restore the file. For newer text, attach a new snapshot with --ref.');
  });
}

export function staysInside(path: string): boolean {
  return !/[\\:\p{Cc}]/u.test(path) && path.split('/').every((part) => !['', '.', '..', '.git'].includes(part));
}

/** Where an excerpt is kept. The name depends on the text, so new text never takes an old snapshot's place. */
export function toSnapshot({ path, anchor = '', text }: Pick<Excerpt, 'path' | 'anchor' | 'text'>): {
  path: string;
  hash: string;
} {
  const hash = refHash(Buffer.from(text));
  const words =
    `${basename(path, extname(path))} ${anchor}`
      .slice(0, 60)
      .toLowerCase()
      .match(/[a-z\d]+/g) ?? [];
  return { path: `${REFS_FOLDER}/${[...words, hash.slice(-64, -52)].join('-')}.md`, hash };
}
