import { TiebreakError } from '../base/errors.js';
import {
  admitChange,
  afterChange,
  type Change,
  type Changed,
  type ChangeReport,
  canonicalJson,
  type Entry,
  type EntryAndReason,
  hasBrokenSeal,
  oldValues,
  openEntry,
  recordChange,
  revertChanges,
  type StoredEntry,
  sealed,
  withLogLock,
} from '../decisions/index.js';
import { tryGit } from '../platform/git/run.js';
import { requirePerson } from '../project/person.js';
import type { Project } from '../project/project.js';
import { readSnapshotLog } from './log-state.js';
import { revisionTree, type Snapshot, stagedTree } from './snapshot.js';

// Each commit costs a reading of the whole log.
const COMMITS_SEARCHED = 20;

/** Takes a hand edit into an entry's history, with the old values where git can tell them, and seals it again. */
export async function acceptEdit(project: Project, { id, reason }: EntryAndReason): Promise<ChangeReport> {
  const by = await requirePerson(project, 'accept an edit');
  const changed = await withLogLock(project, async (): Promise<Changed> => {
    const { log, found } = await openEntry(project, id);
    const trusted = await trustedVersion(project, found);
    const { entry, old } = trusted ? editSince(trusted, found) : { entry: found.entry, old: {} };
    const isBroken = hasBrokenSeal(found.entry);
    if (!isBroken && Object.keys(old).length === 0 && entry.history === found.entry.history) {
      return { before: log, after: log, entry };
    }
    const earlier = revertChanges(entry, [{ old }]);
    const isKnown = entry.integrity ? !isBroken || sealed(earlier).integrity === entry.integrity : Boolean(trusted);
    const before = { ...log, entries: log.entries.map((other) => (other === found.entry ? earlier : other)) };
    // What cannot be told from the edit is checked as if it were new.
    admitChange(before, isKnown ? earlier : { ...earlier, ...UNCHECKED }, entry);
    if (!isKnown) project.warn({ path: found.path, message: `${UNKNOWN} ${entry.id} had before the edit` });
    const note = [reason, !isKnown && `(${UNKNOWN} it had)`].filter(Boolean).join(' ');
    return { ...(await recordChange(project, log, entry, { action: 'accept-edit', by, old, note })), before };
  });
  return afterChange(project, changed);
}

const UNKNOWN = 'git does not hold all the values that';
const UNCHECKED = { supersedes: undefined, links: undefined, rule_ref: undefined, check: undefined };

/** What differs from the trusted version once the changes recorded since are taken back. Lost rows are put back. */
function editSince(trusted: Entry, { entry, path, line }: StoredEntry): { entry: Entry; old: Change['old'] } {
  const [theirs, ours] = [trusted.history ?? [], entry.history ?? []];
  const shared = Math.min(theirs.length, ours.length);
  if (canonicalJson(theirs.slice(0, shared)) !== canonicalJson(ours.slice(0, shared))) {
    throw new TiebreakError(`the history of ${entry.id} was rewritten, and rows are only ever added`, {
      path,
      line,
      remedy: 'Restore its `history` from git.',
    });
  }
  const since = ours.slice(shared);
  const edited = Object.entries(oldValues(trusted, revertChanges(entry, since)));
  const buried = edited.find(([key]) => since.some(({ old }) => key in old));
  if (buried) {
    throw new TiebreakError(
      `${buried[0]} of ${entry.id} was edited by hand and then changed, so no row can record it`,
      {
        path,
        line,
        remedy: 'Restore the entry from git, and make the change with `tiebreak decisions amend`.',
      },
    );
  }
  return {
    entry: ours.length < theirs.length ? { ...entry, history: theirs } : entry,
    old: Object.fromEntries(edited),
  };
}

/** The latest version of an entry in git that no hand has edited since it was sealed, if there is one. */
async function trustedVersion(project: Project, { entry, path }: StoredEntry): Promise<Entry | undefined> {
  if (!project.git) return undefined;
  const versionIn = async (snapshot: Snapshot): Promise<Entry | undefined> =>
    (await readSnapshotLog(project, snapshot)).entries.find((other) => other.id === entry.id && !hasBrokenSeal(other));
  // Without a broken seal, only a difference from the last commit shows an edit.
  if (!hasBrokenSeal(entry)) return versionIn(revisionTree(project, 'HEAD'));
  const staged = await versionIn(stagedTree(project));
  if (staged?.integrity !== undefined) return staged;
  for (const revision of await listRevisions(project, path)) {
    const version = await versionIn(revisionTree(project, revision));
    if (version) return version;
  }
  return undefined;
}

/** HEAD, then what each commit that changed the file started from. */
async function listRevisions({ root }: Project, path: string): Promise<string[]> {
  const args = ['log', '--first-parent', `--max-count=${COMMITS_SEARCHED}`, '--format=%P', 'HEAD', '--', path];
  const { stdout } = await tryGit(args, { cwd: root });
  return ['HEAD', ...(stdout.toString().match(/^[\da-f]{40,}/gm) ?? [])];
}
