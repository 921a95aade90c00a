import { git, splitOnNul } from '../../platform/git.js';

/** One file's new state. A deleted file has the mode 000000. */
export interface Change {
  /** From the repository's top. */
  readonly path: string;
  readonly mode: string;
  readonly blob: string;
  readonly status: 'added' | 'deleted' | 'changed';
}

export async function changesBetween(cwd: string, from: string, to: string): Promise<Change[]> {
  const fields = splitOnNul(await git(['diff-tree', '-r', '-z', '--no-renames', from, to], { cwd }));
  const changes: Change[] = [];
  for (let at = 0; at < fields.length; at += 2) {
    const [, mode = '', , blob = '', letter] = (fields[at] ?? '').split(' ');
    const status = letter === 'A' ? 'added' : letter === 'D' ? 'deleted' : 'changed';
    changes.push({ path: fields[at + 1] ?? '', mode, blob, status });
  }
  return changes;
}

/** Puts files into an index as they are given, without a look at the disk. */
export async function stage(
  options: { cwd: string; env?: NodeJS.ProcessEnv },
  changes: readonly Change[],
): Promise<void> {
  if (changes.length === 0) return;
  const input = changes.map(({ mode, blob, path }) => `${mode} ${blob}\t${path}\0`).join('');
  await git(['update-index', '-z', '--index-info'], { ...options, input });
}
