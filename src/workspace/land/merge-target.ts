import { join } from 'node:path';
import { TiebreakError } from '../../base/errors.js';
import { LIMITS } from '../../base/limits.js';
import { somePaths } from '../../base/wording.js';
import { writeAtomically } from '../../platform/atomic-write.js';
import { readBytes } from '../../platform/files.js';
import { fs } from '../../platform/fs.js';
import { splitOnNul } from '../../platform/git/run.js';
import type { Project } from '../../project/project.js';
import { type Finding, NO_EVIDENCE, type Proof } from '../attempt.js';
import { saveWork, type Work } from '../work.js';
import { type BoundGit, commitTree, worktreeGit } from '../work-git.js';

interface Conflicts {
  /** Files that now hold conflict markers. */
  readonly marked: readonly string[];
  /** Files whose conflict no marker can show. They now stand as on the target. */
  readonly yielded: readonly string[];
}

interface Merged {
  readonly work: Work;
  readonly commit: string;
  readonly tree: string;
  /** Refuses the work, if the merge was not clean. */
  readonly conflict?: Proof;
}

const NOTE = 'tiebreak-merging';
const [OURS, THEIRS] = ['2', '3'];
const LISTED_FILES = 100;

/** Merges the target's `tip` into a worktree that is clean at `head`. Conflicts are committed, with a request for the agent. */
export async function mergeTarget(project: Project, work: Work, head: string, tip: string): Promise<Merged> {
  const git = worktreeGit(project, work);
  writeAtomically(join(git.gitDir, NOTE), `${head} ${work.base}`);
  // Not `git merge`, which would find its own base, and so bring back commits that the user has taken off the target.
  const isClean = (await git.ask(['merge-recursive', work.base, '--', 'HEAD', tip])) !== undefined;
  const found = isClean ? { marked: [], yielded: [] } : await stageConflicts(git, work);
  const tree = await git.run(['write-tree']);
  const commit = await commitTree(git, tree, [head, tip], `Merge ${work.target} into ${work.branch}\n`);
  await git.run(['update-ref', `refs/heads/${work.branch}`, commit]);
  // After a clean merge the earlier proof stays, so that a kill now costs a check and no agent.
  const proof = { base: tip, commit, tree, evidence: NO_EVIDENCE, findings: [conflictFinding(found, work, head)] };
  const attempt = isClean ? work.attempt : work.attempt && { ...work.attempt, proof };
  const merged = { ...work, base: tip, attempt };
  saveWork(project, merged);
  fs.rmSync(join(git.gitDir, NOTE));
  return { work: merged, commit, tree, conflict: isClean ? undefined : proof };
}

/** Takes back a merge that a kill cut short, which a snapshot would otherwise take for the agent's own work. */
export async function undoHalfMerge(project: Project, work: Work): Promise<void> {
  const git = worktreeGit(project, work);
  const note = join(git.gitDir, NOTE);
  const [head, base] = readBytes(note, { maxBytes: LIMITS.configBytes })?.toString().split(' ') ?? [];
  if (!head) return;
  if (base === work.base) {
    fs.rmSync(join(git.gitDir, 'index.lock'), { force: true });
    await git.run(['reset', '--quiet', '--hard', head]);
  }
  fs.rmSync(note);
}

export function movedOn({ target }: Work): string {
  return `Other work has landed on ${target}, and is now merged into your worktree. Both it and yours must work.`;
}

async function stageConflicts(git: BoundGit, work: Work): Promise<Conflicts> {
  const stages = new Map<string, string>();
  for (const line of splitOnNul(await git.run(['ls-files', '--unmerged', '-z']))) {
    const tab = line.indexOf('\t');
    const path = line.slice(tab + 1);
    stages.set(path, (stages.get(path) ?? '') + line.charAt(tab - 1));
  }
  if (stages.size === 0) {
    fs.rmSync(join(git.gitDir, NOTE));
    const remedy = 'Merge it there by hand to see why, and run the issue again.';
    throw new TiebreakError(`git refuses to merge ${work.target} into this worktree`, { path: work.path, remedy });
  }
  const marked: string[] = [];
  const yielded: string[] = [];
  for (const [path, present] of stages) {
    const file = join(work.path, path);
    const isFile = fs.lstatSync(file, { throwIfNoEntry: false })?.isFile();
    const isMarked = present.includes(OURS + THEIRS) && isFile && fs.readFileSync(file).includes('<<<<<<< ');
    (isMarked ? marked : yielded).push(path);
    if (!isMarked && present.includes(THEIRS)) await git.run(['checkout', '--theirs', '--', path]);
    await git.run([present.includes(THEIRS) ? 'add' : 'rm', '--force', '--', path]);
  }
  return { marked, yielded };
}

function conflictFinding({ marked, yielded }: Conflicts, work: Work, earlier: string): Finding {
  const section = (heading: string, paths: readonly string[]): string[] =>
    paths.length === 0 ? [] : [[heading, ...paths.slice(0, LISTED_FILES).map((path) => `- ${path}`)].join('\n')];
  const redo = `These could not be merged, and now stand as on ${work.target}. Make your change again; commit ${earlier} has your version:`;
  const repair = [
    movedOn(work),
    ...section('These files hold conflict markers. Keep what both sides meant, and remove the markers:', marked),
    ...section(redo, yielded),
  ].join('\n\n');
  const detail = `It conflicts with ${work.target} in ${somePaths([...marked, ...yielded])}.`;
  return { kind: 'conflict', detail, repair, blocks: 'refuse' };
}
