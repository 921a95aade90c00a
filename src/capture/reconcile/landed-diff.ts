import { posix } from 'node:path';
import { projectRedactor } from '../../hosts/index.js';
import { idKey } from '../../issues/index.js';
import { readCommitPatch, readPatch } from '../../platform/git/diff.js';
import { readLog } from '../../platform/git/log.js';
import { mergeBase, readHead } from '../../platform/git/revisions.js';
import type { Project } from '../../project/project.js';
import type { Diff, FileDiff, Subject } from './subject.js';

const NO_GIT = { unusable: 'the project is not in a git repository' };

/** The commits on this branch that carry the issue's trailer, or else those whose subject names it. */
export async function diffOfIssue(project: Project, id: string): Promise<Diff> {
  if (!project.git) return NO_GIT;
  const cwd = project.root;
  const greps = ['--grep', id.replace(/\d+$/, ''), '--grep', 'This reverts commit'];
  const logged = (await readHead(project.git)) ? await readLog(cwd, ['--no-merges', '-i', '-F', ...greps]) : [];
  const commits = logged.map(({ id: commit, message }) => ({
    commit,
    subject: message.split('\n', 1)[0] ?? '',
    record: message,
  }));
  const names = (text: string, pattern: RegExp): boolean =>
    [...text.matchAll(pattern)].some(([, named = '']) => idKey(named) === idKey(id));
  const trailed = commits.filter(({ record }) => names(record, /^Tiebreak-Issue: *(\S+)/gim));
  const titled = commits.filter(
    ({ subject }) => !/^revert/i.test(subject) && names(subject, /\b([a-z]+-\d+(?:\.\d+)*)\b/gi),
  );
  const own = trailed.length > 0 ? trailed : titled;
  if (own.length === 0) return { unusable: `no commit on this branch names ${id}` };

  const reverted = new Set<string>();
  // Newest first, so that a revert which was itself reverted does not count.
  for (const { commit, record } of commits) {
    if (reverted.has(commit)) continue;
    for (const [, target = ''] of record.matchAll(/This reverts commit ([\da-f]+)/g)) reverted.add(target);
  }
  const files: FileDiff[] = [];
  const standing = own.filter(({ commit }) => !reverted.has(commit)).reverse();
  if (standing.length === 0) return { unusable: `the work on ${id} was reverted` };
  for (const { commit } of standing) {
    files.push(...(await readCommitPatch(cwd, commit)).map((file) => ({ ...file, commit })));
  }
  return codeOnly(project, files, `the commits of ${id} change no code`);
}

/** What this branch has changed since it left `base`, by default the main branch. */
export async function diffSince(project: Project, base?: string): Promise<Diff> {
  if (!project.git) return NO_GIT;
  const cwd = project.root;
  for (const name of base === undefined ? ['main', 'master', 'origin/HEAD', 'origin/main'] : [base]) {
    const fork = await mergeBase(cwd, name, 'HEAD');
    if (fork === undefined) continue;
    return codeOnly(
      project,
      await readPatch(cwd, fork, 'HEAD'),
      `${name}...HEAD changes no code; --base names where the work began`,
    );
  }
  return { unusable: `HEAD shares no history with ${base ?? 'a main branch'}; --base names where the work began` };
}

/** The diff of work that is about to land. */
export async function diffBetween(project: Project, from: string, to: string): Promise<Diff> {
  return codeOnly(project, await readPatch(project.root, from, to), 'the work changes no code');
}

/** Lines of the diff are quoted in the log. */
export function withoutSecrets(project: Project, subject: Subject): Subject {
  if ('unusable' in subject.diff) return subject;
  const { content } = projectRedactor(project);
  const clean = (lines: readonly string[]): string[] => lines.map((line) => content(line));
  const files = subject.diff.files.map((file) => ({ ...file, added: clean(file.added), removed: clean(file.removed) }));
  return { ...subject, diff: { files } };
}

/** The plan is committed with the work, and must not be taken as its own proof. */
function codeOnly({ config }: Project, all: readonly FileDiff[], unusable: string): Diff {
  const folders = ['.ll', '.compozy', config.issues.base_dir].map((folder) => posix.join(folder, '/'));
  const files = all.filter(({ path }) => !folders.some((folder) => path.startsWith(folder)));
  return files.length > 0 ? { files } : { unusable };
}
