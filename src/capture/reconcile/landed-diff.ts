import { posix } from 'node:path';
import { projectRedactor } from '../../hosts/index.js';
import { idKey } from '../../issues/index.js';
import { git, splitOnNul, tryGit } from '../../platform/git.js';
import type { Project } from '../../project/project.js';
import type { Diff, FileDiff, Subject } from './subject.js';

const PATCH = [
  ...['--patch', '--unified=0', '--relative', '--find-renames', '--no-color', '--no-ext-diff', '--no-textconv'],
  ...['--src-prefix=a/', '--dst-prefix=b/'],
];
const NO_GIT = { unusable: 'the project is not in a git repository' };

/** The commits on this branch that carry the issue's trailer, or else those whose subject names it. */
export async function diffOfIssue(project: Project, id: string): Promise<Diff> {
  if (!project.git) return NO_GIT;
  const cwd = project.root;
  const greps = ['--grep', id.replace(/\d+$/, ''), '--grep', 'This reverts commit'];
  const args = ['log', '-z', '--no-show-signature', '--no-merges', '--format=%H%n%B', '-i', '-F', ...greps];
  const commits = splitOnNul((await tryGit(args, { cwd })).stdout.toString()).map((record) => {
    const [commit = '', subject = ''] = record.split('\n', 2);
    return { commit, subject, record };
  });
  const names = (text: string, pattern: RegExp): boolean =>
    [...text.matchAll(pattern)].some(([, named = '']) => idKey(named) === idKey(id));
  const trailed = commits.filter(({ record }) => names(record, /^Tiebreak-Issue: *(\S+)/gim));
  const titled = commits.filter(({ subject }) => !/^revert/i.test(subject) && names(subject, /\b([a-z]+-\d+)\b/gi));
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
    const show = ['show', '--format=', '--no-show-signature', ...PATCH, commit];
    files.push(...parsePatch(await git(show, { cwd })).map((file) => ({ ...file, commit })));
  }
  return codeOnly(project, files, `the commits of ${id} change no code`);
}

/** What this branch has changed since it left `base`, by default the main branch. */
export async function diffSince(project: Project, base?: string): Promise<Diff> {
  if (!project.git) return NO_GIT;
  const cwd = project.root;
  for (const name of base === undefined ? ['main', 'master', 'origin/HEAD', 'origin/main'] : [base]) {
    const found = await tryGit(['merge-base', '--end-of-options', name, 'HEAD'], { cwd });
    if (found.exitCode !== 0) continue;
    const patch = await git(['diff', ...PATCH, found.stdout.toString().trim(), 'HEAD', '--'], { cwd });
    return codeOnly(project, parsePatch(patch), `${name}...HEAD changes no code; --base names where the work began`);
  }
  return { unusable: `HEAD shares no history with ${base ?? 'a main branch'}; --base names where the work began` };
}

/** The diff of work that is about to land. */
export async function diffBetween(project: Project, from: string, to: string): Promise<Diff> {
  const patch = await git(['diff', ...PATCH, from, to, '--'], { cwd: project.root });
  return codeOnly(project, parsePatch(patch), 'the work changes no code');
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

function parsePatch(patch: string): FileDiff[] {
  return `\n${patch}`.split('\ndiff --git ').flatMap((part) => {
    const lines = part.split(/\r?\n/);
    const start = lines.findIndex((line) => line.startsWith('@@'));
    const names = lines.slice(0, start === -1 ? undefined : start).flatMap((line) => {
      const [, name] = /^(?:--- "?a\/|\+\+\+ "?b\/|rename to "?)(.*?)"?\t?$/.exec(line) ?? [];
      return name ?? [];
    });
    const name = names.at(-1);
    if (name === undefined) return [];
    const marked = (sign: string): string[] =>
      start === -1 ? [] : lines.slice(start).flatMap((line) => (line.startsWith(sign) ? line.slice(1) : []));
    return { path: unescaped(name), added: marked('+'), removed: marked('-') };
  });
}

/** Git writes the bytes of a name outside ASCII in octal. */
function unescaped(name: string): string {
  return name.replace(/(?:\\[0-7]{3})+|\\(["\\])/g, (run, sign?: string) => {
    return sign ?? Buffer.from((run.match(/\d{3}/g) ?? []).map((octal) => Number.parseInt(octal, 8))).toString();
  });
}
