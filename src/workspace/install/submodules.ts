import { join } from 'node:path';
import { isFolder, listNames } from '../../platform/files.js';
import { fs } from '../../platform/fs.js';
import { NO_REPOSITORY, splitOnNul, tryGit } from '../../platform/git/run.js';
import type { Project } from '../../project/project.js';
import { repositoryOf } from '../work-git.js';
import { SetUpError } from './run-command.js';

/**
 * Checks out each submodule of the working tree at `top`, at the commit that its index names. The checkout's own copy
 * is the source where it has that commit, which needs no network. One that an agent has changed is left as it is.
 */
export async function checkOutSubmodules(
  project: Project,
  top: string,
  source = repositoryOf(project).top,
): Promise<void> {
  if (!fs.existsSync(join(top, '.gitmodules'))) return;
  for (const [path, commit] of await listSubmodules(top)) {
    const [folder, own] = [join(top, path), join(source, path)];
    if (listNames(folder).length > 0 && !(await isDisposable(folder))) continue;
    const isInitialised = hasRepository(own);
    if (isInitialised && (await hasCommit(own, commit))) await copyCommit(own, folder, commit);
    else {
      const { exitCode, stderr } = await gitIn(top, ['submodule', 'update', '--init', '--checkout', '--', path]);
      const output = stderr.trim().replace(/\/\/[^/@\s]+@/g, '//');
      const message = `the submodule ${path} cannot be checked out at ${commit.slice(0, 7)}: ${output.split('\n').at(-1)}`;
      const remedy = `Push that commit, or run \`git submodule update --init ${path}\` in your checkout.`;
      // The user does without one that they have not checked out themselves.
      if (exitCode !== 0 && !isInitialised) project.warn({ message, remedy });
      else if (exitCode !== 0) throw new SetUpError(message, { command: 'git submodule update', output, remedy });
    }
    if (hasRepository(folder)) await checkOutSubmodules(project, folder, own);
  }
}

/** The commit of each repository that the index of `top` refers to, by path. */
export async function listSubmodules(top: string): Promise<[path: string, commit: string][]> {
  const rows = splitOnNul((await gitIn(top, ['ls-files', '--stage', '-z'])).stdout.toString());
  return rows.flatMap((row) => {
    const [, commit, path] = /^160000 (\w+) 0\t(.*)$/s.exec(row) ?? [];
    return commit && path ? [[path, commit]] : [];
  });
}

export function hasRepository(folder: string): boolean {
  return fs.existsSync(join(folder, '.git'));
}

export async function hasChanges(folder: string): Promise<boolean> {
  const { exitCode, stdout } = await gitIn(folder, ['status', '--porcelain', '-unormal', '--ignore-submodules=none']);
  return exitCode !== 0 || stdout.length > 0;
}

/** Whether a commit was made in this clone that no remote has. The one that it was checked out at is marked as given. */
export async function hasOwnCommits(folder: string): Promise<boolean> {
  const made = ['rev-list', '-1', 'HEAD', '--branches', '--glob=refs/stash*', '--not', '--remotes', `--glob=${GIVEN}*`];
  const { exitCode, stdout } = await gitIn(folder, made);
  return exitCode !== 0 || stdout.length > 0;
}

const GIVEN = 'refs/tiebreak/given/';

async function isDisposable(folder: string): Promise<boolean> {
  return hasRepository(folder) && !(await hasChanges(folder)) && !(await hasOwnCommits(folder));
}

async function hasCommit(folder: string, commit: string): Promise<boolean> {
  return (await gitIn(folder, ['cat-file', '-e', `${commit}^{commit}`])).exitCode === 0;
}

/** A repository that borrows the objects of `source`. It has the same remote, so an agent can move it to a newer commit. */
async function copyCommit(source: string, folder: string, commit: string): Promise<void> {
  const ask = async (...args: string[]): Promise<string> => (await gitIn(source, args)).stdout.toString().trim();
  const steps = [
    ['update-ref', `${GIVEN}${commit}`, commit],
    ['checkout', '--quiet', '--detach', commit],
  ];
  if (!isFolder(join(folder, '.git'))) {
    const url = await ask('config', 'remote.origin.url');
    // A shallow repository cannot lend its objects, and is copied.
    const clone = [
      '-c',
      'protocol.file.allow=always',
      'clone',
      '--quiet',
      '--shared',
      '--no-checkout',
      '--template=',
      source,
      '.',
    ];
    if (hasRepository(folder)) steps.unshift(['-c', 'protocol.file.allow=always', 'fetch', '--quiet', source, commit]);
    else steps.unshift(clone, ...(url ? [['remote', 'set-url', '--', 'origin', url]] : []));
  }
  fs.mkdirSync(folder, { recursive: true });
  for (const args of steps) {
    const { exitCode, stderr } = await gitIn(folder, args);
    if (exitCode === 0) continue;
    const remedy = `Check that \`git fsck\` passes in ${source}.`;
    throw new SetUpError(`a submodule cannot be copied: ${stderr.trim()}`, {
      command: 'git clone',
      output: stderr,
      remedy,
    });
  }
}

/** An agent may have written this repository's settings, so no program that they name is started. */
function gitIn(cwd: string, args: readonly string[]): ReturnType<typeof tryGit> {
  return tryGit(['-c', 'core.hooksPath=/dev/null', '-c', 'core.fsmonitor=false', ...args], { cwd, env: NO_REPOSITORY });
}
