import { LIMITS } from '../../base/limits.js';
import { formatCommitTime, listChangedFiles, readLog, splitMessage } from '../../platform/git/log.js';
import { readHead, shallowEnds } from '../../platform/git/revisions.js';
import type { Project } from '../../project/project.js';
import type { Commit } from '../candidate.js';

export type Message = Omit<Commit, 'files'>;

/** Where history ends, at either side. */
export interface Ends {
  readonly head: string;
  /** The commits at which a shallow clone is cut off. Fetching more of it changes them. */
  readonly shallow: string;
}

/** Undefined with no git, or before the first commit. */
export async function readEnds({ git: layout }: Project): Promise<Ends | undefined> {
  const head = layout && (await readHead(layout));
  return layout && head ? { head, shallow: shallowEnds(layout).join() } : undefined;
}

/** The messages of a range of commits. A project in a subfolder gets only those that touch it. */
export async function readMessages({ root, git: layout }: Project, range: string): Promise<Message[]> {
  const within = layout?.top === root ? [] : ['.'];
  const logged = await readLog(root, [`--max-count=${LIMITS.minedCommits}`, range, '--', ...within]);
  return logged.map(({ id, authorTime, message }) => ({
    id,
    date: authorTime ? formatCommitTime(authorTime) : '',
    ...splitMessage(message),
  }));
}

/** Comparing trees costs far more than reading messages, so it is done only for the commits that need it. */
export async function withFiles({ root }: Project, messages: readonly Message[]): Promise<Commit[]> {
  const files = await listChangedFiles(
    root,
    messages.map(({ id }) => id),
  );
  return messages.map((message, index) => ({ ...message, files: files[index] ?? [] }));
}
