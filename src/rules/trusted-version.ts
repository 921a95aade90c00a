import type { Entry, StoredEntry } from '../decisions/index.js';
import { hasBrokenSeal } from '../decisions/index.js';
import { tryGit } from '../platform/git.js';
import type { Project } from '../project/project.js';
import { logOf, revisionTree, type Snapshot, stagedTree } from './snapshot.js';

// Each commit costs a reading of the whole log.
const COMMITS_SEARCHED = 20;

/** The latest version of an entry in git that no hand has edited since it was sealed, if there is one. */
export async function trustedVersion(project: Project, { entry, path }: StoredEntry): Promise<Entry | undefined> {
  if (!project.git) return undefined;
  const versionIn = async (snapshot: Snapshot): Promise<Entry | undefined> =>
    (await logOf(project, snapshot)).entries.find((other) => other.id === entry.id && !hasBrokenSeal(other));
  // Without a broken seal, only a difference from the last commit shows an edit.
  if (!hasBrokenSeal(entry)) return versionIn(revisionTree(project, 'HEAD'));
  const staged = await versionIn(stagedTree(project));
  if (staged?.integrity !== undefined) return staged;
  for (const revision of await revisionsOf(project, path)) {
    const version = await versionIn(revisionTree(project, revision));
    if (version) return version;
  }
  return undefined;
}

/** HEAD, then what each commit that changed the file started from. */
async function revisionsOf({ root }: Project, path: string): Promise<string[]> {
  const args = ['log', '--first-parent', `--max-count=${COMMITS_SEARCHED}`, '--format=%P', 'HEAD', '--', path];
  const { stdout } = await tryGit(args, { cwd: root });
  return ['HEAD', ...(stdout.toString().match(/^[\da-f]{40,}/gm) ?? [])];
}
