import { join } from 'node:path';
import { shortHash } from '../../base/hash.js';
import type { Backlog, IssueSummary } from '../../issues/index.js';
import { unresolvedPrerequisites } from '../../issues/index.js';
import { fs } from '../../platform/fs.js';
import { tryGit } from '../../platform/git/run.js';
import type { Project } from '../../project/project.js';
import type { IssueOutcome } from './progress.js';

/** Changes with whatever could change an issue's outcome: its file, and what it waits for. */
export async function stampOf(
  project: Project,
  backlog: Backlog,
  { id, path }: IssueSummary,
  outcome: IssueOutcome | undefined,
): Promise<string> {
  const file = fs.statSync(join(project.root, path), { throwIfNoEntry: false });
  const isObstructed = outcome?.result === 'waiting' && outcome.branch !== undefined && !asksQuestion(outcome);
  const checkout = isObstructed ? await checkoutState(project) : '';
  return shortHash(JSON.stringify([path, file?.size, file?.mtimeMs, unresolvedPrerequisites(backlog, id), checkout]));
}

export function asksQuestion({ questions }: IssueOutcome): boolean {
  return questions.some(({ state }) => state === 'waiting');
}

async function checkoutState({ root }: Project): Promise<string> {
  // Without the lock on the index, which the user's own git commands would trip over.
  const status = ['--no-optional-locks', 'status', '--porcelain=v2', '--branch', '--untracked-files=all'];
  return (await tryGit(status, { cwd: root })).stdout.toString();
}
