import { TiebreakError } from '../../base/errors.js';
import { LIMITS } from '../../base/limits.js';
import { decodeText } from '../../formats/utf8.js';
import { readListedFile } from '../../platform/files.js';
import type { Project } from '../../project/project.js';

/** The Markdown files that extraction reads. */
export interface Documents {
  /** For each path, in order, a text that changes when the file does. */
  readonly stamps: ReadonlyMap<string, string>;
  /** Undefined for a file that is not one of them, or cannot be read. */
  textOf(path: string): string | undefined;
}

/** `isSpoken` is false for a text that the project did not write, such as a generated one. */
export function listDocuments(
  project: Project,
  stamps: ReadonlyMap<string, string>,
  isSpoken: (text: string) => boolean,
): Documents {
  return {
    stamps,
    textOf(path) {
      if (!stamps.has(path)) return undefined;
      try {
        const bytes = readListedFile(`${project.root}/${path}`, { name: path, maxBytes: LIMITS.minedFileBytes });
        const text = bytes && decodeText(bytes, path).replace(/\r\n?/g, '\n');
        return text === undefined || isSpoken(text) ? text : '';
      } catch (error) {
        // The sources of `mine` read the same file, and name it.
        if (error instanceof TiebreakError) return undefined;
        throw error;
      }
    },
  };
}
