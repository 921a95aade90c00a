import { join, relative, resolve, sep } from 'node:path';
import { TiebreakError } from '../../base/errors.js';
import { fs } from '../../platform/fs.js';
import { git, splitOnNul, tryGit } from '../../platform/git.js';
import type { Project } from '../../project/project.js';
import type { ChangedFile } from './changes.js';
import { withScratchFolder } from './scratch-folder.js';

/** The newer side of a diff. */
export type Side = 'working tree' | 'index' | { readonly commit: string };

export interface DiffRow extends ChangedFile {
  /** The path as the disk has it, which need not be UTF-8. */
  readonly name: Buffer;
  /** The blob that it was; undefined unless it was a regular file. */
  readonly before: string | undefined;
  /** The blob that it is, likewise. In the working tree the id means nothing. */
  readonly after: string | undefined;
}

/** Git is run from the top: in a hook, its variables would make it take any other folder for that. */
export function topOf({ git: layout }: Project): string {
  if (layout) return layout.top;
  throw new TiebreakError('this project is not in a git repository, so it has no diff', {
    remedy: 'Run `git init`, or audit a plan with --issue.',
  });
}

/** The project's folder within its repository; empty at the top. */
export function folderOf({ git: layout, root }: Project): string {
  return layout ? relative(layout.top, root).split(sep).join('/') : '';
}

/** The project's tracked files that are not on disk as they are on `side`. */
export async function differingOnDisk(project: Project, side: Side): Promise<string[]> {
  if (side === 'working tree') return [];
  return (await runDiff(project, side === 'index' ? [] : [side.commit])).map(({ path }) => path);
}

/** The commit that a revision names, if any. */
export async function commitOf(project: Project, revision: string): Promise<string | undefined> {
  const args = ['rev-parse', '--verify', '--quiet', '--end-of-options', `${revision}^{commit}`];
  const { exitCode, stdout, stderr } = await tryGit(args, { cwd: topOf(project) });
  if (exitCode > 1 && !revision.includes('@{')) throw new TiebreakError(`git rev-parse failed: ${stderr.trim()}`);
  return exitCode === 0 ? stdout.toString().trim() : undefined;
}

// Each of these overrides a setting that would hide a file or change the listing.
const DIFF = ['diff', '--raw', '-z', '--no-abbrev', '--find-renames', '--no-color', '--no-ext-diff', '--no-textconv'];

/** The project's files that differ between a commit, or nothing at all, and `side`. */
export async function diffRows(project: Project, base: string | undefined, side: Side): Promise<DiffRow[]> {
  const cwd = topOf(project);
  const older = base ?? (await git(['hash-object', '-t', 'tree', '--stdin'], { cwd })).trim();
  if (side === 'index') return runDiff(project, ['--cached', older]);
  if (side !== 'working tree') return runDiff(project, [older, side.commit]);
  return withScratchFolder(async (folder) => {
    const env = { GIT_INDEX_FILE: join(folder, 'index') };
    await indexWithUntracked(cwd, folderOf(project), env, older.length);
    return runDiff(project, [older], env);
  });
}

async function runDiff(project: Project, sides: readonly string[], env?: NodeJS.ProcessEnv): Promise<DiffRow[]> {
  const folder = folderOf(project);
  const within = folder === '' ? '--no-relative' : `--relative=${folder}/`;
  const args = ['-c', 'diff.autoRefreshIndex=true', ...DIFF, '--ignore-submodules=dirty', '-O/dev/null', within];
  const { exitCode, stdout, stderr } = await tryGit([...args, ...sides, '--'], { cwd: topOf(project), env });
  if (exitCode !== 0) throw new TiebreakError(`git diff failed: ${stderr.trim()}`);
  return parseRows(stdout);
}

/** Untracked files join a copy of the index, so that git also sees a rename that nobody has staged. */
async function indexWithUntracked(
  cwd: string,
  prefix: string,
  env: { GIT_INDEX_FILE: string },
  idLength: number,
): Promise<void> {
  const index = resolve(cwd, (await git(['rev-parse', '--git-path', 'index'], { cwd })).replace(/\n$/, ''));
  const stats = fs.statSync(index, { throwIfNoEntry: false });
  if (stats) {
    fs.copyFileSync(index, env.GIT_INDEX_FILE);
    // Git distrusts the recorded times of files that are as new as the index.
    fs.utimesSync(env.GIT_INDEX_FILE, stats.atime, Math.floor(stats.mtimeMs / 1000));
  }
  const listed = await tryGit(['ls-files', '-z', '-o', '--exclude-standard', '--', prefix || '.'], { cwd });
  if (listed.exitCode !== 0) throw new TiebreakError(`git ls-files failed: ${listed.stderr.trim()}`);
  const untracked = splitOnNul(listed.stdout.toString('latin1'));
  // These rows record no times, so git reads each file and never looks for the made-up blob.
  const rows = untracked
    .filter((path) => !path.endsWith('/'))
    .map((path) => `100644 ${'1'.repeat(idLength)}\t${path}\0`);
  if (rows.length === 0) return;
  const input = Buffer.from(rows.join(''), 'latin1');
  await git(['update-index', '--no-split-index', '--replace', '-z', '--index-info'], {
    cwd,
    env,
    input,
  });
}

function parseRows(output: Buffer): DiffRow[] {
  const fields = splitOnNul(output.toString('latin1')).map((field) => Buffer.from(field, 'latin1'));
  const rows: DiffRow[] = [];
  const blob = (mode = '', id = ''): string | undefined => (mode.startsWith('100') ? id : undefined);
  for (let next = 0; next < fields.length; ) {
    const [oldMode, newMode, oldId, newId, status = ''] = String(fields[next++]).slice(1).split(' ');
    const from = status.startsWith('R') ? String(fields[next++]) : undefined;
    const name = fields[next++] ?? Buffer.alloc(0);
    const path = String(name);
    if (status === 'U')
      throw new TiebreakError('it has a merge conflict', { path, remedy: 'Resolve it and stage it.' });
    rows.push({ path, name, from, before: blob(oldMode, oldId), after: blob(newMode, newId) });
  }
  return rows;
}
