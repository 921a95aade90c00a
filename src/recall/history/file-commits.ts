import { truncated } from '../../base/wording.js';
import {
  formatCommitTime,
  type LoggedCommit,
  listFormerNames,
  readCommits,
  readLog,
  splitMessage,
} from '../../platform/git/log.js';
import type { History } from './history.js';

export interface FileCommit {
  readonly commit: string;
  readonly date: string;
  readonly subject: string;
  readonly body: string;
}

const LATEST = 5;
const BODY_CHARACTERS = 600;
const TRAILER = /^(?:[\w-]+-by|change-id): .*$/gim;

/** The latest commits to a file or folder, newest first, and then its earliest, which often says why it exists. */
export async function commitsTo(root: string, history: History, path: string): Promise<FileCommit[]> {
  const own = (history.changes.get(path) ?? []).flatMap((at) => history.commits[at]?.id ?? []);
  const [earliest] = own;
  if (earliest && history.state === 'complete' && history.tracked.has(path) && !mayHaveMoved(history, path)) {
    // The commits are known, so git need not walk the history or compare any files.
    const ids = new Set([...own.slice(-LATEST).reverse(), earliest]);
    return readCommits(root, [...ids]).map(toFileCommit);
  }
  // Git follows renames of a file, and passes the flag over for a folder.
  const latest = await readLog(root, [`--max-count=${LATEST}`, '--no-merges', '--follow', 'HEAD', '--', path || '.']);
  const isWhole = !earliest || latest.length < LATEST || latest.some(({ id }) => id === earliest);
  return [...latest, ...(isWhole ? [] : readCommits(root, [earliest]))].map(toFileCommit);
}

/** The names that a file had before it was renamed, the latest first. A name that is in use again is left out. */
export async function formerNames(root: string, history: History, path: string): Promise<string[]> {
  if (!history.tracked.has(path) || !mayHaveMoved(history, path)) return [];
  return (await listFormerNames(root, path)).filter((name) => !history.tracked.has(name));
}

/** Following renames is slow, and there was none unless some file vanished in one of this file's commits. */
function mayHaveMoved({ changes, tracked }: History, path: string): boolean {
  const own = new Set(changes.get(path));
  for (const [other, commits] of changes) if (!tracked.has(other) && own.has(commits.at(-1) ?? -1)) return true;
  return false;
}

function toFileCommit({ id, time, message }: LoggedCommit): FileCommit {
  const { subject, body } = splitMessage(message);
  const date = time ? formatCommitTime(time) : '';
  return {
    commit: id,
    date,
    subject: truncated(subject, BODY_CHARACTERS),
    body: truncated(body.replace(TRAILER, '').trim(), BODY_CHARACTERS),
  };
}
