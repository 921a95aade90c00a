import { join } from 'node:path';
import { listNames } from '../../platform/files.js';
import { fs } from '../../platform/fs.js';
import { NO_REPOSITORY, splitOnNul, tryGit } from '../../platform/git/run.js';
import type { ProcessResult } from '../../platform/run-process.js';
import type { Project } from '../../project/project.js';
import { requireRepository } from '../work-git.js';
import { SetUpError } from './run-command.js';

/** In a submodule, the commit that we last checked out. Any other HEAD is an agent's doing. */
const GIVEN = 'refs/tiebreak/given';
// `--init` would write to the settings that a worktree shares with the checkout.
const WITHOUT_INIT = ['-c', 'submodule.active=.'];
const SETTINGS = ['-c', 'core.hooksPath=/dev/null', '-c', 'core.fsmonitor=false'];
const LOCAL_SOURCE = ['-c', 'protocol.file.allow=always'];

/** The worktree or room that holds a submodule, however deep. */
interface Holder {
  readonly project: Project;
  readonly top: string;
}

type Outcome = Pick<ProcessResult, 'exitCode' | 'stderr'>;

/**
 * Checks out each submodule of the working tree at `top`, at the commit that its index names. The checkout's own copy
 * is the source where it has that commit, which needs no network. One that an agent has changed is left as it is.
 */
export function checkOutSubmodules(project: Project, top: string): Promise<void> {
  return checkOutWithin({ project, top }, top, requireRepository(project).top);
}

async function checkOutWithin(holder: Holder, top: string, source: string): Promise<void> {
  if (!fs.existsSync(join(top, '.gitmodules'))) return;
  for (const [path, commit] of await listSubmodules(top)) {
    const [folder, own] = [join(top, path), join(source, path)];
    if ((await hasChanges(holder, folder)) || (await hasOwnCommits(folder, ['HEAD']))) continue;
    const hasCommit = hasRepository(own) && (await ask(own, 'cat-file', '-t', commit)) === 'commit';
    const run = hasRepository(folder)
      ? (cwd: string, args: string[]) => sandboxedGit(holder, cwd, args, 'setup')
      : gitIn;
    const failure = hasCommit
      ? await runAll(run, folder, await prepareCopy(own, folder, commit))
      : await runAll(run, top, [[...WITHOUT_INIT, 'submodule', 'update', '--checkout', '--', path]]);
    if (failure !== undefined) {
      const output = failure.replace(/\/\/[^/@\s]+@/g, '//');
      const message = `the submodule ${path} cannot be checked out at ${commit.slice(0, 7)}: ${output.split('\n').at(-1)}`;
      const remedy = `Push that commit, or run \`git submodule update --init ${path}\` in your checkout.`;
      if (hasRepository(own)) throw new SetUpError(message, { command: 'git submodule update', output, remedy });
      // The user does without it, too.
      holder.project.warn({ message, remedy });
    }
    if (!hasRepository(folder)) continue;
    await gitIn(folder, ['update-ref', GIVEN, 'HEAD']);
    await checkOutWithin(holder, folder, own);
  }
}

/** The commit of each repository that the index of `top` refers to, by path. */
async function listSubmodules(top: string): Promise<[path: string, commit: string][]> {
  const rows = splitOnNul((await gitIn(top, ['ls-files', '--stage', '-z'])).stdout.toString());
  return rows.flatMap((row) => {
    const [, commit, path] = /^160000 (\w+) 0\t(.*)$/s.exec(row) ?? [];
    return commit && path ? [[path, commit]] : [];
  });
}

/**
 * The submodules that no agent has moved, but that a merge has left behind `base`, with the commits in the index.
 * Staging them as they stand would undo the merged change.
 */
export async function listOutdatedSubmodules(top: string, base: string): Promise<[path: string, commit: string][]> {
  if (!fs.existsSync(join(top, '.gitmodules'))) return [];
  const outdated: [string, string][] = [];
  for (const [path, commit] of await listSubmodules(top)) {
    if (!hasRepository(join(top, path))) continue;
    const [head, given] = (await ask(join(top, path), 'rev-parse', 'HEAD', GIVEN)).split('\n');
    if (head === commit || head !== given) continue;
    if (head !== (await ask(top, 'rev-parse', `${base}:${path}`))) outdated.push([path, commit]);
  }
  return outdated;
}

export async function listChangedSubmodules(project: Project, top: string): Promise<string[]> {
  const changed: string[] = [];
  for (const [path] of await listSubmodules(top))
    if (await hasChanges({ project, top }, join(top, path))) changed.push(path);
  return changed;
}

export function hasRepository(folder: string): boolean {
  return fs.existsSync(join(folder, '.git'));
}

/** Git does not even list the files in the folder of a submodule that is not checked out. */
export async function hasChanges(holder: Holder, folder: string): Promise<boolean> {
  if (!hasRepository(folder)) return listNames(folder).length > 0;
  const status = ['status', '--porcelain', '-unormal', '--ignore-submodules=none'];
  const { exitCode, stdout } = await sandboxedGit(holder, folder, status, 'command');
  return exitCode !== 0 || stdout.length > 0;
}

/** Whether `tips` lead to a commit that no remote has, and that the submodule was not given or `known` to be at. */
export async function hasOwnCommits(folder: string, tips: readonly string[], known = GIVEN): Promise<boolean> {
  if (!hasRepository(folder)) return false;
  const listing = ['rev-list', '-1', '--ignore-missing', ...tips, '--not', '--remotes', GIVEN, known, '--'];
  const { exitCode, stdout } = await gitIn(folder, listing);
  return exitCode !== 0 || stdout.length > 0;
}

/** The commands for a repository that borrows the objects of `source`. It has the same remote, so an agent can move it to a newer commit. */
async function prepareCopy(source: string, folder: string, commit: string): Promise<string[][]> {
  const checkout = ['checkout', '--quiet', '--detach', commit];
  const fetch = [...LOCAL_SOURCE, 'fetch', '--quiet', '--update-shallow', '--no-recurse-submodules', source, commit];
  if (hasRepository(folder)) return [fetch, checkout];
  fs.mkdirSync(folder, { recursive: true });
  const url = await ask(source, 'config', 'remote.origin.url');
  return [
    [...LOCAL_SOURCE, 'clone', '--quiet', '--shared', '--no-checkout', '--template=', source, '.'],
    ...(url ? [['remote', 'set-url', '--', 'origin', url]] : []),
    checkout,
  ];
}

/** Gives what git said about the first command that failed. */
async function runAll(
  run: (cwd: string, args: string[]) => Promise<Outcome>,
  cwd: string,
  commands: readonly string[][],
): Promise<string | undefined> {
  for (const args of commands) {
    const { exitCode, stderr } = await run(cwd, args);
    if (exitCode !== 0) return stderr.trim();
  }
  return undefined;
}

async function ask(cwd: string, ...args: string[]): Promise<string> {
  return (await gitIn(cwd, args)).stdout.toString().trim();
}

function gitIn(cwd: string, args: readonly string[]): ReturnType<typeof tryGit> {
  return tryGit([...SETTINGS, ...args], { cwd, env: NO_REPOSITORY });
}

/** For commands that run what a repository's settings name, such as filters. An agent may have written those. */
async function sandboxedGit(
  { project, top }: Holder,
  folder: string,
  args: readonly string[],
  role: 'command' | 'setup',
): Promise<ProcessResult> {
  const { runSandboxed } = await import('../../project/sandbox/run-sandboxed.js');
  return runSandboxed(project, ['git', '-C', folder, ...SETTINGS, ...args], {
    role,
    cwd: top,
    env: { GIT_LITERAL_PATHSPECS: '1', GIT_OPTIONAL_LOCKS: '0', GIT_TERMINAL_PROMPT: '0' },
    timeoutMs: project.config.workflow.command_timeout_seconds * 1000,
  });
}
