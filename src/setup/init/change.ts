import { resolve } from 'node:path';
import { TiebreakError } from '../../base/errors.js';
import { LIMITS } from '../../base/limits.js';
import { decodeText } from '../../formats/utf8.js';
import { readBytes } from '../../platform/files.js';
import type { Project } from '../../project/project.js';
import { writeProjectFile } from '../../project/write-file.js';

/** One thing that `init` would do. */
export interface Change {
  readonly action: 'create' | 'update';
  /** Relative to the project root. */
  readonly path: string;
  readonly summary: string;
  apply(): void | Promise<void>;
}

/** Looks at one side of the setup, writes nothing, and gives no change once that side is in order. */
export type Planner = (project: Project) => Change[] | Promise<Change[]>;

export function currentBytes({ root }: Project, path: string): Buffer | undefined {
  return readBytes(resolve(root, path), { name: path, maxBytes: LIMITS.configBytes });
}

export function readCurrentText(project: Project, path: string): string | undefined {
  const bytes = currentBytes(project, path);
  return bytes && decodeText(bytes, path);
}

/** Gives a file new content, unless it is edited while a person reads the plan. */
export function fileChange(project: Project, path: string, content: string | Buffer, summary: string): Change {
  const planned = currentBytes(project, path);
  return {
    action: planned ? 'update' : 'create',
    path,
    summary,
    apply() {
      const now = currentBytes(project, path);
      if (now?.equals(Buffer.from(content))) return;
      if (now && !planned?.equals(now)) {
        throw new TiebreakError('it changed after the plan was made', { path, remedy: 'Run `tiebreak init` again.' });
      }
      writeProjectFile(project, path, content);
    },
  };
}
