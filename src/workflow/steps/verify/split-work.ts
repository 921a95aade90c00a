// Takes work apart into its code and its tests, and makes the two trees that mix the old of one with the new of the other.
import { join } from 'node:path';
import { baseName } from '../../../formats/file-kinds.js';
import { streamBlobs } from '../../../platform/git/blobs.js';
import { type DiffRow, diffTrees } from '../../../platform/git/diff.js';
import { git } from '../../../platform/git/run.js';
import { withScratchFolder } from '../../../platform/scratch-folder.js';
import { getRepositoryTop } from '../../../rules/index.js';
import { type Candidate, fromRoot } from './candidate.js';
import { isDocFile, isManifest, isMixedFile, isTestFile, type MixedChange, splitChange } from './test-files.js';

/** A changed file. `path` is from the project root. */
export interface Change {
  readonly path: string;
  readonly role: 'code' | 'tests' | 'docs';
  /** From the base to the work, and back. */
  readonly forward: DiffRow;
  readonly back: DiffRow;
  /** Set where tests or their settings change inside a file that is not all tests. */
  readonly mixed?: MixedChange;
}

export interface SplitWork {
  readonly changes: readonly Change[];
  readonly code: readonly Change[];
  /** A mixed file may be in both. */
  readonly tests: readonly Change[];
  /** Those of `tests` that must also pass as they were. */
  readonly guarded: readonly Change[];
}

const LOADED_UNASKED = /^conftest\.py$|config|setup|^\./;

/** `otherTests` are the files that are known as tests by how they are run, whatever their names. */
export async function splitWork(candidate: Candidate, otherTests: ReadonlySet<string>): Promise<SplitWork> {
  const { project, work, commit, config, terms } = candidate;
  const options = { cwd: getRepositoryTop(project), renames: false };
  const [rows, reversed] = await Promise.all([
    diffTrees(options, work.base, commit),
    diffTrees(options, commit, work.base),
  ]);
  const backs = new Map(reversed.map((row) => [row.name.toString('latin1'), row]));
  const texts = new Map<string | undefined, string | undefined>();
  const ids = rows.flatMap(({ path, before, after }) => (before && after && isMixedFile(path) ? [before, after] : []));
  for await (const [id, bytes] of streamBlobs(options.cwd, ids)) texts.set(id, bytes?.toString());

  const changes = rows.map((forward): Change => {
    const path = fromRoot(project, forward.path);
    const back = backs.get(forward.name.toString('latin1')) ?? forward;
    if (isTestFile(path, config) || otherTests.has(path)) return { path, role: 'tests', forward, back };
    if (isDocFile(path)) return { path, role: 'docs', forward, back };
    const [before, after] = [texts.get(forward.before), texts.get(forward.after)];
    return { path, role: 'code', forward, back, mixed: before && after ? splitChange(path, before, after) : undefined };
  });
  const tests = changes.filter(({ role, mixed }) => role === 'tests' || mixed);
  // Listing a source file is no leave to change what the tests inside it expect.
  const isFree = ({ path, mixed }: Change): boolean => terms.lists(path) && (!mixed || terms.asksForTests);
  // A test that may change may need a new fixture or helper.
  const mayBeNeeded = ({ path, forward }: Change): boolean =>
    forward.status === 'added' && !LOADED_UNASKED.test(baseName(path));
  const hasFree = tests.some(isFree);
  return {
    changes,
    code: changes.filter(({ role, mixed }) => role === 'code' && mixed?.changesCode !== false),
    tests,
    guarded: tests.filter((change) => !isFree(change) && !(hasFree && mayBeNeeded(change))),
  };
}

/** The work's code with the base's tests. */
export function treeWithOldTests(candidate: Candidate, { guarded }: SplitWork): Promise<string> {
  const entries = guarded.map(({ back, mixed }) => ({ row: back, text: mixed?.withOldTests }));
  return overlay(candidate, candidate.commit, entries);
}

/** The work with the base's version of some files. */
export async function treeWithOldFiles(candidate: Candidate, paths: readonly string[]): Promise<string> {
  const { changes } = await splitWork(candidate, new Set());
  const entries = changes.filter(({ path }) => paths.includes(path)).map(({ back }) => ({ row: back }));
  return overlay(candidate, candidate.commit, entries);
}

/** The base's code with the work's tests. */
export function treeWithOldCode(candidate: Candidate, { changes, code, tests }: SplitWork): Promise<string> {
  // A test that fails for want of a new package shows nothing, unless the packages are all that the work changes.
  const manifests = code.filter(({ path, forward }) => isManifest(path) && forward.status === 'changed');
  const kept = manifests.length < code.length ? manifests : [];
  // Nor does one that fails for want of a line in the docs.
  const docs = changes.filter(({ role, forward }) => role === 'docs' && forward.after !== undefined);
  const entries = [
    ...tests.map(({ forward, mixed }) => ({ row: forward, text: mixed?.withOldCode })),
    ...[...kept, ...docs].map(({ forward }) => ({ row: forward })),
  ];
  return overlay(candidate, candidate.work.base, entries);
}

/** Of two entries for a path, the later one counts. */
async function overlay(
  { project }: Candidate,
  start: string,
  entries: readonly { row: DiffRow; text?: string }[],
): Promise<string> {
  const cwd = getRepositoryTop(project);
  const lines: Buffer[] = [];
  for (const { row, text } of entries) {
    const id = text === undefined ? row.id : (await git(['hash-object', '-w', '--stdin'], { cwd, input: text })).trim();
    lines.push(Buffer.from(`${row.mode} ${id}\t`), row.name, Buffer.of(0));
  }
  return withScratchFolder(async (scratch) => {
    const options = { cwd, env: { GIT_INDEX_FILE: join(scratch, 'index') } };
    const plain = ['-c', 'core.hooksPath=/dev/null', '-c', 'core.splitIndex=false', '-c', 'core.sparseCheckout=false'];
    await git([...plain, 'read-tree', start], options);
    await git([...plain, 'update-index', '--replace', '-z', '--index-info'], {
      ...options,
      input: Buffer.concat(lines),
    });
    return (await git([...plain, 'write-tree'], options)).trim();
  });
}
