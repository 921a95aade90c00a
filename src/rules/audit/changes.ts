import { LIMITS } from '../../base/limits.js';
import type { CodeTree } from '../../formats/code/tree.js';

export interface ChangedFile {
  /** Relative to the project root. */
  readonly path: string;
  /** Where a renamed file was before. */
  readonly from?: string;
}

export interface FileText {
  readonly lines: readonly string[];
  /** Indexes into `lines`. */
  readonly added: readonly number[];
}

/** Why a file that should be text cannot be checked. */
export type Unreadable = 'too large' | 'not UTF-8' | 'binary';

export const WHY_UNREAD: Record<Unreadable, string> = {
  'too large': `the file is over the limit of ${LIMITS.auditFileBytes} bytes for patterns`,
  'not UTF-8': 'the file is UTF-16, which patterns cannot read; convert it with `iconv -f UTF-16 -t UTF-8`',
  binary: 'the file is named as source code, but holds binary data, which patterns cannot read',
};

/** What the checks that read code need of a change. */
export interface CodeChanges {
  /** Deleted files and links are left out. */
  readAfter(paths: readonly string[]): Promise<ReadonlyMap<string, { readonly text: string } | Unreadable>>;
  /** What these files held in each parent, by the paths that they have now. */
  readBefore(paths: readonly string[]): Promise<ReadonlyMap<string, string>[]>;
  tree(): Promise<CodeTree>;
  treeBefore(): Promise<CodeTree>;
}

/** What an audit judges: a diff, or a plan. */
export interface Changes {
  readonly files: readonly ChangedFile[];
  /** Whether the change takes care of a coupling's target. */
  touches(target: string): boolean;
  /** The text of changed files; deleted and binary files and links have none. A plan has no text to read. */
  read?(paths: readonly string[]): Promise<ReadonlyMap<string, FileText | Unreadable>>;
  readonly code?: CodeChanges;
  /** Every file of the project is taken as new, so a check of what may change has nothing to judge. */
  readonly isWholeTree?: boolean;
}

/** Every path that a change alters, with the old names of renamed files. */
export function listPaths(files: readonly ChangedFile[]): string[] {
  return [...new Set(files.flatMap(({ path, from }) => (from === undefined ? [path] : [path, from])))];
}
