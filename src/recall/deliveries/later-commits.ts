import { readLog, WITH_FILES } from '../../platform/git/log.js';
import { readHead } from '../../platform/git/revisions.js';
import type { Project } from '../../project/project.js';
import type { Delivery } from './ledger.js';

export interface Commit {
  readonly id: string;
  /** Undefined for the first commit. */
  readonly parent: string | undefined;
  /** When it was written, in seconds. A rebase keeps that. */
  readonly time: number;
  /** Relative to the project root. */
  readonly paths: readonly string[];
}

/** The commits of the checked-out branch since a time, oldest first, from one pass of git. */
export async function commitsSince({ root, git }: Project, since: string): Promise<Commit[]> {
  if (!git || !(await readHead(git))) return [];
  const selection = ['--reverse', '--topo-order', '--no-merges', `--max-age=${toSeconds(since)}`, 'HEAD', '--'];
  const logged = await readLog(root, [...WITH_FILES, ...selection]);
  return logged.map(({ id, parents, authorTime, files }) => ({
    id,
    parent: parents[0],
    time: authorTime,
    paths: files,
  }));
}

/** Git's times are whole seconds, so within the delivery's own second only its HEAD tells what came before. */
export function commitsAfter(commits: readonly Commit[], { at, head }: Delivery): Commit[] {
  const second = toSeconds(at);
  const last = commits.findIndex(({ id }) => id === head);
  return commits.filter(({ time }, index) => time > second || (time === second && index > last));
}

function toSeconds(time: string): number {
  return Math.floor(Date.parse(time) / 1000);
}
