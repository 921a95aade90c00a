import { dirname, isAbsolute, join, relative } from 'node:path';
import { TiebreakError } from '../../base/errors.js';
import { LIMITS } from '../../base/limits.js';
import { projectRedactor } from '../../hosts/index.js';
import { writeAtomically } from '../../platform/atomic-write.js';
import { fileError, isFolder, readBytes } from '../../platform/files.js';
import { fs } from '../../platform/fs.js';
import { NO_REPOSITORY, splitOnNul } from '../../platform/git/run.js';
import { type Project, relativePath } from '../../project/project.js';
import type { WorkspaceContext } from '../context.js';
import { exclusionTest, saveWork, type Work } from '../work.js';
import { type BoundGit, fromTop } from '../work-git.js';

/** In the project's root inside the worktree, the one place where every agent may write. */
export const QUESTION_FILE = '.tiebreak-question.json';

// It lists the excluded files, and stands in the worktree's git folder so that it goes when the worktree does.
const RECEIPT = 'tiebreak-set-up';
const CLAIM = 'tiebreak-made';
const MOST_FILES_LISTED = 200;

/** Whether an agent may have worked here. Until then nothing in the worktree is worth keeping. */
export function isSetUp(gitDir: string): boolean {
  return fs.existsSync(join(gitDir, RECEIPT));
}

/** False for a worktree that a person has made. Ours is claimed before it has any files, and so an index. */
export function isOurs(gitDir: string): boolean {
  return isSetUp(gitDir) || fs.existsSync(join(gitDir, CLAIM)) || !fs.existsSync(join(gitDir, 'index'));
}

/** Checks out the branch and copies the configured files into a new worktree, runs the set-up command, and notes what they left. */
export async function setUp(step: WorkspaceContext, work: Work, git: BoundGit): Promise<Work> {
  const { project } = step;
  fs.writeFileSync(join(git.gitDir, CLAIM), '');
  await git.run(['reset', '--quiet', '--hard', '--no-recurse-submodules']);
  fs.mkdirSync(work.root, { recursive: true });
  const left = copyFiles(project, work, (path) => !fs.existsSync(join(work.path, path)));
  const command = project.config.workflow.setup_cmd;
  if (command?.trim()) {
    await runSetUp(step, work, command);
    // A lock file that the command rewrote is not the agent's work, but the agent must be free to change it.
    await git.run(['reset', '--quiet', '--hard', '--no-recurse-submodules']);
    left.push(...(await untrackedIn(git)));
  }
  const done = { ...work, excluded: [...new Set([fromTop(work, QUESTION_FILE), ...left])] };
  saveWork(project, done);
  writeAtomically(join(git.gitDir, RECEIPT), done.excluded.join('\0'));
  return done;
}

/** For a worktree that is set up: brings the copied files up to date, and recalls the exclusions if the record is new. */
export function refreshSetUp(project: Project, work: Work, { gitDir }: BoundGit): Work {
  const listed = readBytes(join(gitDir, RECEIPT), { maxBytes: LIMITS.fragmentBytes })?.toString() ?? '';
  const known = { ...work, excluded: [...new Set([...work.excluded, ...splitOnNul(listed)])] };
  copyFiles(project, known, exclusionTest(known));
  return known;
}

/** Gives the files that it copied, from the top of the worktree. */
function copyFiles(project: Project, work: Work, isWanted: (path: string) => boolean): string[] {
  const copied: string[] = [];
  for (const name of project.config.parallel.worktree_copy_files) {
    const path = fromTop(work, isAbsolute(name) ? relativePath(project, name) : name);
    const [source, copy] = [join(project.root, relative(work.root, join(work.path, path))), join(work.path, path)];
    if (/^(?:\.\.|\.git)?(?:\/|$)/.test(path) || `${work.path}/`.startsWith(`${source}/`)) {
      const message = `parallel.worktree_copy_files: ${name} is not copied`;
      project.warn({ message, remedy: 'Name files or folders inside the repository, but not the worktrees.' });
    } else if (fs.existsSync(source)) {
      const filter = (from: string, to: string): boolean => {
        if (isFolder(from)) return true;
        if (!fs.existsSync(from) || !isWanted(fromTop(work, to))) return false;
        copied.push(fromTop(work, to));
        return true;
      };
      try {
        fs.mkdirSync(dirname(copy), { recursive: true });
        fs.cpSync(source, copy, { recursive: true, dereference: true, filter });
      } catch (error) {
        throw fileError(error, 'read', name);
      }
    }
  }
  return copied;
}

async function runSetUp({ project, signal }: WorkspaceContext, work: Work, command: string): Promise<void> {
  const { runProcess } = await import('../../platform/run-process.js');
  const seconds = project.config.workflow.command_timeout_seconds;
  const result = await runProcess(command, {
    cwd: work.root,
    env: { ...NO_REPOSITORY, LL_ISSUE_ID: work.id, LL_STEP: 'setup', LL_CHECKOUT: project.root },
    timeoutMs: seconds * 1000,
    signal,
  });
  if (result.exitCode === 0 && !result.timedOut) return;
  const ending = result.timedOut
    ? `took over ${seconds} seconds`
    : `failed (${result.signal ?? `exit code ${result.exitCode}`})`;
  const { content, quote } = projectRedactor(project);
  const said = quote(content(result.stderr.trim() || result.stdout.trim()).slice(-380));
  throw new TiebreakError(`workflow.setup_cmd ${ending}${said && `: ${said}`}`, {
    path: relativePath(project, work.root),
    remedy: 'Mend the command and run the issue again.',
  });
}

/** A folder stands for its files only where they are very many: the agent may have to write beside a few. */
async function untrackedIn(git: BoundGit): Promise<string[]> {
  const list = async (mode: string): Promise<string[]> => {
    const rows = splitOnNul(await git.run(['status', '--porcelain', '-z', '--ignored=matching', `-u${mode}`]));
    return rows.filter((row) => /^[?!]/.test(row)).map((row) => row.slice(3));
  };
  const all = await list('all');
  if (all.length <= MOST_FILES_LISTED) return all;
  return (await list('normal')).flatMap((path) => {
    const within = path.endsWith('/') ? all.filter((one) => one.startsWith(path)) : [path];
    return within.length > MOST_FILES_LISTED ? path : within;
  });
}
