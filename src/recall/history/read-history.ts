import { TiebreakError } from '../../base/errors.js';
import { logPaths } from '../../decisions/index.js';
import type { GitLayout } from '../../platform/git/layout.js';
import { readHead, shallowEnds } from '../../platform/git/revisions.js';
import type { Project } from '../../project/project.js';
import type { History } from './history.js';
import type { Scan } from './scan.js';

type Read = Omit<History, 'fragments'>;

/** One pass over git's history, cached. While HEAD stays put it starts no process. Trouble with git is a `state`. */
export async function readHistory(project: Project): Promise<History> {
  const { fragments } = logPaths(project);
  if (!project.git) return { ...nothing('no_git', 'This is not a git repository, so it has no history.'), fragments };
  try {
    return { ...(await readFrom(project, project.git)), fragments };
  } catch (error) {
    if (!(error instanceof TiebreakError)) throw error;
    return { ...nothing('unreadable', `The history cannot be read: ${error.message}`), fragments };
  }
}

async function readFrom({ root, cache }: Project, layout: GitLayout): Promise<Read> {
  const head = await readHead(layout);
  if (!head) return nothing('no_commits', 'The repository has no commits yet, so it has no history.');
  const ends = shallowEnds(layout);
  let scan = cache.read<Scan>('history', ends.join());
  if (scan?.head !== head) {
    const { scanHistory } = await import('./scan.js');
    scan = await scanHistory(root, head, ends, scan);
    cache.write('history', ends.join(), scan);
  }
  const { commits, reverts } = scan;
  return {
    ...describeExtent(scan, ends),
    commits,
    changes: new Map(scan.changes),
    tracked: new Set(scan.tracked),
    reverts,
  };
}

function describeExtent({ truncated, commits }: Scan, ends: readonly string[]): Pick<History, 'state' | 'note'> {
  if (truncated) return { state: 'truncated', note: `Only the latest ${commits.length} commits are counted.` };
  if (!commits.some(({ id }) => ends.includes(id))) return { state: 'complete' };
  const note = 'This is a shallow clone, so earlier changes are not counted. `git fetch --unshallow` gets them.';
  return { state: 'shallow', note };
}

function nothing(state: History['state'], note: string): Read {
  return { state, note, commits: [], changes: new Map(), tracked: new Set(), reverts: [] };
}
