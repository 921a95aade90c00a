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

/** Why patterns cannot be held against a file that is not binary. */
export type Unreadable = 'too large' | 'not UTF-8';

/** What an audit judges: a diff, or a plan. */
export interface Changes {
  readonly files: readonly ChangedFile[];
  /** Whether the change takes care of a coupling's target. */
  touches(target: string): boolean;
  /** The text of changed files; deleted and binary files and links have none. A plan has no text to read. */
  read?(paths: readonly string[]): Promise<ReadonlyMap<string, FileText | Unreadable>>;
}

/** Every path that a change alters, with the old names of renamed files. */
export function pathsOf(files: readonly ChangedFile[]): string[] {
  return [...new Set(files.flatMap(({ path, from }) => (from === undefined ? [path] : [path, from])))];
}
