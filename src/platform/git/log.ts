import { git, gitSync, NO_REPOSITORY, splitOnNul } from './run.js';

export interface LoggedCommit {
  readonly id: string;
  /** When it was committed, in seconds; 0 where the date is damaged. */
  readonly time: number;
  /** When it was written. A rebase keeps that. */
  readonly authorTime: number;
  readonly parents: readonly string[];
  readonly message: string;
  /** Empty unless `WITH_FILES` was given. */
  readonly files: string[];
}

/** Lists what each commit changed, relative to `cwd`. */
export const WITH_FILES = ['--root', '--name-only', '--no-renames', '--relative'];
const LOG = ['log', '-z', '--no-show-signature', '--encoding=UTF-8', '--format=%x00%H %ct %at %P%n%B'];

/** The commits that these arguments of `git log` select. */
export async function readLog(cwd: string, selection: readonly string[]): Promise<LoggedCommit[]> {
  return parseLog(await git([...LOG, ...selection], { cwd, env: NO_REPOSITORY }));
}

/** Known commits, in the order given. It blocks, since git has no history to walk. */
export function readCommits(cwd: string, ids: readonly string[]): LoggedCommit[] {
  return parseLog(gitSync([...LOG, '--no-walk=unsorted', ...ids, '--'], cwd, NO_REPOSITORY));
}

/** The files that each commit changed, relative to `cwd`. For a few commits of many, this costs less than `WITH_FILES`. */
export async function listChangedFiles(cwd: string, ids: readonly string[]): Promise<string[][]> {
  if (ids.length === 0) return [];
  const input = ids.map((id) => `${id}\n`).join('');
  const output = await git(['diff-tree', '--stdin', '--always', '-r', '-z', ...WITH_FILES], { cwd, input });
  const files: string[][] = [];
  for (const item of splitOnNul(output)) {
    if (item === ids[files.length]) files.push([]);
    else files.at(-1)?.push(item);
  }
  return files;
}

/** The names that a file had before it was renamed, the latest first. */
export async function listFormerNames(cwd: string, path: string): Promise<string[]> {
  const flags = ['-z', '--follow', '--name-status', '--relative', '--no-show-signature', '--format='];
  const items = splitOnNul(await git(['log', ...flags, 'HEAD', '--', path], { cwd, env: NO_REPOSITORY }));
  const names = new Set<string>();
  for (let at = 0; at < items.length; at += /^[RC]/.test(items[at] ?? '') ? 3 : 2) {
    // The source of a copy is another file, and so are its former names.
    if (items[at]?.startsWith('C')) break;
    if (items[at]?.startsWith('R')) names.add(items[at + 1] ?? '');
  }
  return [...names];
}

/** As git has it, the subject is the first paragraph, on one line. */
export function splitMessage(message: string): { subject: string; body: string } {
  const lines = message.split('\n');
  const start = Math.max(
    0,
    lines.findIndex((line) => line.trim() !== ''),
  );
  const blank = lines.findIndex((line, index) => index > start && line.trim() === '');
  const end = blank === -1 ? lines.length : blank;
  const subject = lines.slice(start, end).map((line) => line.trimEnd());
  return { subject: subject.join(' '), body: lines.slice(end).join('\n').replace(/\r\n?/g, '\n').trim() };
}

/** In UTC, as the decision log writes times. */
export function formatCommitTime(seconds: number): string {
  return new Date(seconds * 1000).toISOString().replace('.000', '');
}

/** No path is empty, so the empty item that the format starts with marks each commit. */
function parseLog(output: string): LoggedCommit[] {
  const items = output.split('\0');
  const commits: LoggedCommit[] = [];
  for (const [index, item] of items.entries()) {
    if (item === '') continue;
    const files = commits.at(-1)?.files;
    if (items[index - 1] === '') commits.push(parseHeader(item));
    else files?.push(files.length === 0 ? item.replace(/^\n/, '') : item);
  }
  return commits;
}

function parseHeader(header: string): LoggedCommit {
  const [line = ''] = header.split('\n', 1);
  const [id = '', committed = '', written = '', ...parents] = line.split(' ');
  const message = header.slice(line.length + 1);
  return {
    id,
    time: parseSeconds(committed),
    authorTime: parseSeconds(written),
    parents: parents.filter(Boolean),
    message,
    files: [],
  };
}

function parseSeconds(field: string): number {
  return /^\d{1,11}$/.test(field) ? Number(field) : 0;
}
