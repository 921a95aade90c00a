// Commands run in the worktree, where the project is set up. What they see there must be what will land.
import { dirname, join } from 'node:path';
import { errorCode } from '../../base/errors.js';
import { LIMITS } from '../../base/limits.js';
import { writeAtomically } from '../../platform/atomic-write.js';
import { listNames, readBytes } from '../../platform/files.js';
import { fs } from '../../platform/fs.js';
import { splitOnNul } from '../../platform/git/run.js';
import type { Project } from '../../project/project.js';
import { exclusionTest, type Work } from '../work.js';
import { type BoundGit, fromTop, worktreeGit } from '../work-git.js';
import { snapshotWork } from './snapshot.js';

export interface ExactTree {
  /** The ignored files that are out of the way. */
  readonly setAside: readonly string[];
  /** Git saw no difference from the commit, so there is nothing to restore until a command has run. */
  readonly isPristine: boolean;
  /** Undoes what commands have done to the committed files. Those named are given their base versions. */
  restore(fromBase: readonly string[]): Promise<void>;
  /** Puts the base's files in place of the candidate's. The branch stays, so a kill loses nothing. */
  showBase(): Promise<void>;
  /** Removes all that commands have made, ignored files too, so that one tree's build cannot stand for another's. */
  dropOutput(): Promise<void>;
}

// Both stand in the worktree's git folder, and go when it does.
const ASIDE = 'tiebreak-aside';
const UNDER_WAY = 'tiebreak-checking';

/** An agent may have installed what the issue needs. These stay, where git ignores them. */
const PACKAGES =
  /(^|\/)(node_modules|\.yarn|\.pnpm-store|\.venv|venv|\.tox|[^/]+\.egg-info|vendor|\.bundle|Pods|deps|\.gradle|target)(\/|$)|(^|\/)\.pnp\.[\w.]+$/;

/** Lends `action` the worktree with the candidate's files alone, and then leaves it as the agent did. */
export async function withExactTree<T>(
  candidate: { project: Project; work: Work; commit: string },
  action: (tree: ExactTree) => Promise<T>,
): Promise<T> {
  const { project, work, commit } = candidate;
  const git = worktreeGit(project, work);
  const status = await statusOf(git);
  const setAside = strays(status, work).map(({ path }) => path);
  const isPristine = setAside.length === 0 && status.every((row) => UNTRACKED.test(row));
  writeAtomically(join(git.gitDir, UNDER_WAY), stateOf(work, commit));
  try {
    for (const path of setAside) {
      const name = path.replace(/\/$/, '');
      const slot = fs.mkdtempSync(`${prepared(join(git.gitDir, ASIDE))}/`);
      fs.writeFileSync(join(slot, 'path'), name);
      move(join(work.path, name), join(slot, 'content'));
    }
    const restore = async (fromBase: readonly string[]): Promise<void> => {
      await resetTo(git, work, commit);
      if (fromBase.length === 0) return;
      await git.run(['checkout', '--quiet', work.base, '--', ...fromBase.map((path) => fromTop(work, path))]);
    };
    const showBase = async (): Promise<void> => {
      await resetTo(git, work, commit);
      await git.run(['read-tree', '--reset', '-u', '--no-recurse-submodules', work.base]);
    };
    const dropOutput = async (): Promise<void> => {
      await resetTo(git, work, commit);
      for (const { path } of strays(await statusOf(git), work))
        fs.rmSync(join(work.path, path), { recursive: true, force: true });
    };
    return await action({ setAside, isPristine, restore, showBase, dropOutput });
  } finally {
    await resetTo(git, work, commit);
    conclude(git, work);
  }
}

/** After a check that was killed: what its commands wrote must not pass for the agent's work. */
export async function recoverWorktree(project: Project, work: Work): Promise<void> {
  const git = worktreeGit(project, work);
  const state = readBytes(join(git.gitDir, UNDER_WAY), { maxBytes: LIMITS.configBytes })?.toString();
  if (state === undefined) return;
  const [commit = ''] = state.split(' ');
  if (state === stateOf(work, (await git.ask(['rev-parse', 'HEAD'])) ?? '')) {
    const left = await snapshotWork(project, work);
    await resetTo(git, work, commit);
    const message = `${work.id}: what was written in its worktree since an interrupted check began is left out`;
    if (left.commit !== commit) project.warn({ message, remedy: `Commit ${left.commit} holds it.` });
  }
  conclude(git, work);
}

/** An agent is handed the issue each time it starts, so the time of that copy shows whether one has been here since. */
function stateOf(work: Work, commit: string): string {
  const copy = work.issueCopy && fs.statSync(join(work.root, work.issueCopy), { throwIfNoEntry: false });
  return `${commit} ${work.base} ${copy ? copy.ctimeMs : ''}`;
}

/** Ignored files stay, as one command may build what the next one needs. */
async function resetTo(git: BoundGit, work: Work, commit: string): Promise<void> {
  const ref = `refs/heads/${work.branch}`;
  if (!fs.readFileSync(join(git.gitDir, 'HEAD'), 'utf8').includes(ref)) await git.run(['symbolic-ref', 'HEAD', ref]);
  await git.run(['reset', '--quiet', '--hard', '--no-recurse-submodules', commit, '--']);
  for (const { path, ignored } of strays(await statusOf(git), work)) {
    if (!ignored) fs.rmSync(join(work.path, path), { recursive: true, force: true });
  }
}

const UNTRACKED = /^[?!]/;

async function statusOf(git: BoundGit): Promise<string[]> {
  return splitOnNul(await git.run(['status', '--porcelain', '-z', '--no-renames', '--ignored=matching', '-uall']));
}

/** What is in the worktree, but neither in its commit nor part of its set-up. */
function strays(status: readonly string[], work: Work): { path: string; ignored: boolean }[] {
  const isExcluded = exclusionTest(work);
  return status
    .filter((row) => UNTRACKED.test(row))
    .map((row) => ({ path: row.slice(3), ignored: row.startsWith('!') }))
    .filter(({ path, ignored }) => !isExcluded(path) && !(ignored && PACKAGES.test(path)))
    .filter(({ path }) => !path.endsWith('/') || !work.excluded.some((kept) => kept.startsWith(path)));
}

/** Puts back what was set aside, unless a command has made it anew. */
function conclude({ gitDir }: BoundGit, work: Work): void {
  const aside = join(gitDir, ASIDE);
  for (const slot of listNames(aside).map((name) => join(aside, name))) {
    if (!listNames(slot).includes('content')) continue;
    const home = join(work.path, fs.readFileSync(join(slot, 'path'), 'utf8'));
    prepared(dirname(home));
    if (!fs.lstatSync(home, { throwIfNoEntry: false })) move(join(slot, 'content'), home);
  }
  fs.rmSync(aside, { recursive: true, force: true });
  fs.rmSync(join(gitDir, UNDER_WAY), { force: true });
}

function prepared(folder: string): string {
  fs.mkdirSync(folder, { recursive: true });
  return folder;
}

function move(from: string, to: string): void {
  try {
    fs.renameSync(from, to);
  } catch (error) {
    if (errorCode(error) !== 'EXDEV') throw error;
    fs.cpSync(from, to, { recursive: true, verbatimSymlinks: true, preserveTimestamps: true });
    fs.rmSync(from, { recursive: true, force: true });
  }
}
