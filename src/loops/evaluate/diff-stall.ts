import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { errorCode, TiebreakError } from '../../base/errors.js';
import { shortHash } from '../../base/hash.js';
import { isRecord } from '../../base/records.js';
import { fileError } from '../../platform/files.js';
import { fs } from '../../platform/fs.js';
import { git, NO_REPOSITORY, splitOnNul } from '../../platform/git/run.js';
import { inLoopFolder } from '../../project/project.js';
import { interpolate } from '../template/interpolate.js';
import { type Evaluation, EvaluationError, type EvaluationInput, type Spec, yesOrNo } from './evaluation.js';

// What a run writes about itself is no progress.
const OWN_FOLDERS = ['runs', 'tmp', '.running', '.history'];

const SUBMODULE = '160000';

export async function diffStall(spec: Spec<'diff_stall'>, input: EvaluationInput): Promise<Evaluation> {
  const { project, scope, memory, signal } = input;
  const { max_stall = 1 } = spec;
  if (!project.git) throw new EvaluationError('diff_stall needs a git repository');
  const paths = (spec.scope ?? []).map((path) => interpolate(path, scope) || '.');
  const own = OWN_FOLDERS.map((name) => inLoopFolder(project, name)).filter((path) => !path.startsWith('../'));
  const pathspecs = paths.length > 0 ? paths : ['.', ...own.map((path) => `:(exclude)${path}`)];
  const fingerprint = await treeFingerprint(project.root, pathspecs, signal).catch((error: unknown) => {
    throw error instanceof TiebreakError ? new EvaluationError(error.message) : error;
  });
  const stall_count = isRecord(memory) && memory.fingerprint === fingerprint ? Number(memory.stall_count) + 1 : 0;
  return {
    verdict: yesOrNo(stall_count === 0 || stall_count < max_stall),
    details: { diff_changed: stall_count === 0, stall_count, max_stall },
    memory: { fingerprint, stall_count },
  };
}

/**
 * A hash of the names, modes and content of the files that git does not ignore. Staging and committing leave it as it
 * is. Only changed files are read, and nothing is written to the repository.
 */
async function treeFingerprint(cwd: string, pathspecs: readonly string[], signal?: AbortSignal): Promise<string> {
  const options = { cwd, env: { ...NO_REPOSITORY, GIT_LITERAL_PATHSPECS: undefined } };
  const list = async (...flags: string[]): Promise<string[]> =>
    splitOnNul(await git(['ls-files', '-z', ...flags, '--', ...pathspecs], options));
  const [staged, changed, format] = await Promise.all([
    list('--stage'),
    list('--modified', '--others', '--exclude-standard'),
    git(['rev-parse', '--show-object-format'], options),
  ]);

  const files = new Map<string, string | undefined>();
  const toRead = new Set(changed);
  for (const row of staged) {
    const path = row.slice(row.indexOf('\t') + 1);
    const [mode, id] = row.split(' ', 2);
    files.set(path, `${mode} ${id}`);
    if (mode === SUBMODULE) toRead.add(path);
  }
  for (const path of toRead) {
    signal?.throwIfAborted();
    try {
      files.set(path, await hashEntry(join(cwd, path), format.trim(), signal));
    } catch (error) {
      signal?.throwIfAborted();
      if (errorCode(error) !== 'ENOENT' && errorCode(error) !== 'ENOTDIR') throw fileError(error, 'read', path);
      files.delete(path);
    }
  }
  const rows = [...files].flatMap(([path, entry]) => (entry === undefined ? [] : `${path}\0${entry}\0`));
  return shortHash(rows.sort().join(''));
}

/** The mode and id that git would give the file. */
async function hashEntry(path: string, algorithm: string, signal?: AbortSignal): Promise<string | undefined> {
  const stats = fs.lstatSync(path);
  if (stats.isDirectory()) return fs.existsSync(join(path, '.git')) ? treeFingerprint(path, ['.'], signal) : undefined;
  const blob = createHash(algorithm).update(`blob ${stats.size}\0`);
  if (stats.isSymbolicLink()) return `120000 ${blob.update(fs.readlinkSync(path, 'buffer')).digest('hex')}`;
  // Reading a named pipe would wait for ever.
  if (!stats.isFile()) return undefined;
  for await (const chunk of fs.createReadStream(path, { signal })) blob.update(chunk);
  return `${stats.mode & 0o100 ? '100755' : '100644'} ${blob.digest('hex')}`;
}
