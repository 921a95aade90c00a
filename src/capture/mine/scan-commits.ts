import type { Diagnostic } from '../../base/diagnostics.js';
import { TiebreakError } from '../../base/errors.js';
import { isAncestor } from '../../platform/git/revisions.js';
import type { Project } from '../../project/project.js';
import type { Candidate, Commit, CommitSource } from '../candidate.js';
import { failureOf, type Harvest, ITEMS_PER_PAUSE, pause, type Watcher } from './harvest.js';
import { type Ends, type Message, readMessages, withFiles } from './history.js';

interface Known {
  readonly head: string;
  readonly candidates: Candidate[];
}

export interface CommitScan {
  readonly harvests: Harvest[];
  /** How many messages were read. */
  readonly read: number;
}

/** Reads the commits since the last scan, or all of them where history was rewritten or another branch is out. */
export async function scanCommits(
  project: Project,
  ends: Ends | undefined,
  sources: readonly CommitSource[],
  watcher: Watcher = {},
): Promise<CommitScan> {
  const failures = new Map<CommitSource, Diagnostic[]>(sources.map((source) => [source, []]));
  const scan = (candidates: Candidate[], read: number): CommitScan => ({
    harvests: [...failures].map(([{ name }, failed]) => ({
      source: name,
      candidates: candidates.filter(({ source }) => source === name),
      failures: failed,
    })),
    read,
  });
  if (!ends || sources.length === 0) return scan([], 0);
  const key = `${sources.map(({ name }) => name)} ${ends.shallow}`;
  const cached = project.cache.read<Known>('mine-commits', key);
  if (cached?.head === ends.head) return scan(cached.candidates, 0);
  const known = cached && (await isAncestor(project.root, cached.head, ends.head)) ? cached : undefined;
  const candidates = known?.candidates ?? [];
  let messages: Message[];
  let commits: Commit[];
  try {
    messages = await readMessages(project, known ? `${known.head}..${ends.head}` : ends.head);
    commits = await withFiles(
      project,
      messages.filter((message) => sources.some((source) => wants(source, message))),
    );
  } catch (error) {
    if (!(error instanceof TiebreakError)) throw error;
    for (const failed of failures.values()) failed.push(error.diagnostic);
    return scan(candidates, 0);
  }
  for (const [done, commit] of commits.entries()) {
    if (done % ITEMS_PER_PAUSE === 0) await pause(watcher, { stage: 'commits', done, total: commits.length });
    for (const source of sources) {
      try {
        if (wants(source, commit)) candidates.push(...source.read(commit));
      } catch (error) {
        failures.get(source)?.push(failureOf(error, `commit ${commit.id.slice(0, 12)}`));
      }
    }
  }
  // The order must not depend on how many scans it took.
  candidates.sort((a, b) => (placeOf(a) < placeOf(b) ? -1 : Number(placeOf(a) > placeOf(b))));
  const isSound = [...failures.values()].every((failed) => failed.length === 0);
  if (isSound) project.cache.write('mine-commits', key, { head: ends.head, candidates } satisfies Known);
  return scan(candidates, messages.length);
}

function wants({ prefilter }: CommitSource, { subject, body }: Message): boolean {
  return prefilter?.test(`${subject}\n\n${body}`) ?? true;
}

function placeOf({ timestamp = '', span }: Candidate): string {
  return timestamp + span.commit;
}
