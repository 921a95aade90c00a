import { TiebreakError } from '../../base/errors.js';
import { oneLine } from '../../formats/text.js';
import { projectRedactor } from '../../hosts/index.js';
import { readCommits, splitMessage } from '../../platform/git/log.js';
import { tryGit } from '../../platform/git/run.js';
import { runProcess } from '../../platform/run-process.js';
import type { WorkspaceContext } from '../context.js';
import { Obstruction } from './obstruction.js';
import type { Landing } from './records.js';

const TIMEOUT_MS = 10 * 60_000;
const QUOTED_CHARACTERS = 600;

/** Pushes the commit, never by force, and gives the address of its pull request. It opens one only if none is open. */
export async function openPullRequest(
  step: WorkspaceContext,
  { id, branch, target, commit, resolution }: Landing,
): Promise<string> {
  const configured = await tryGit(['config', `branch.${target}.remote`], { cwd: step.project.root });
  const upstream = configured.stdout.toString().trim();
  const remote = upstream === '' || upstream === '.' ? 'origin' : upstream;
  await call(step, ['git', 'push', '--quiet', '--', remote, `${commit}:refs/heads/${branch}`]);

  const ends = [`--head=${branch}`, `--base=${target}`];
  const open = addressIn(await call(step, ['gh', 'pr', 'list', ...ends, '--state=open', '--json=url']));
  if (open) return open;
  const { subject } = splitMessage(readCommits(step.project.root, [commit])[0]?.message ?? id);
  const body = [`Implements ${id}.`, '', ...resolution.lines, ''].join('\n');
  return (
    addressIn(await call(step, ['gh', 'pr', 'create', ...ends, `--title=${subject}`, '--body-file=-'], body)) ?? ''
  );
}

function addressIn(output: string): string | undefined {
  return /https?:\/\/[^\s"]+/.exec(output)?.[0];
}

async function call({ project, signal }: WorkspaceContext, argv: readonly string[], input?: string): Promise<string> {
  const name = argv.slice(0, argv[0] === 'gh' ? 3 : 2).join(' ');
  const env = { ...project.callerEnv, GIT_TERMINAL_PROMPT: '0', GH_PROMPT_DISABLED: '1' };
  const result = await runProcess(argv, { cwd: project.root, env, input, timeoutMs: TIMEOUT_MS, signal }).catch(
    (error) => {
      throw error instanceof TiebreakError && !signal?.aborted ? new Obstruction(error.message) : error;
    },
  );
  if (result.exitCode === 0) return result.stdout;
  // A remote's address may hold a password.
  const said = oneLine(projectRedactor(project).content(result.stderr.replace(/\/\/[^\s/@]+@/g, '//'))).slice(
    -QUOTED_CHARACTERS,
  );
  throw new Obstruction(`\`${name}\` ${result.timedOut ? 'timed out.' : `failed: ${said}`}`);
}
