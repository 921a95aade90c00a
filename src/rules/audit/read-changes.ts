import { join } from 'node:path';
import { TiebreakError } from '../../base/errors.js';
import { collectFault, coupledPaths } from '../../decisions/index.js';
import { once } from '../../formats/code/tree.js';
import { classifyFile } from '../../formats/file-kinds.js';
import { fs } from '../../platform/fs.js';
import { tryGit } from '../../platform/git/run.js';
import { withScratchFolder } from '../../platform/scratch-folder.js';
import type { Project } from '../../project/project.js';
import { openCodeTree, revisionTree, type Snapshot, stagedTree, workingTree } from '../snapshot.js';
import { type Changes, type CodeChanges, type FileText, listPaths, type Unreadable } from './changes.js';
import { type Lines, linesOfBlobs, linesOnDisk } from './file-lines.js';
import { type DiffRow, diffRows, getRepositoryTop, type Side } from './git-diff.js';

interface Versions {
  readonly before: readonly string[];
  readonly after: readonly string[];
}

const DIFF = [
  ...['diff', '--no-index', '--no-renames', '--no-color', '--no-ext-diff', '--no-textconv', '--text', '--no-prefix'],
  ...['--unified=0', '--inter-hunk-context=0', '--diff-algorithm=myers', '-O/dev/null', 'old', 'new'],
];
const OUTSIDE_ANY_REPOSITORY = { GIT_DIFF_OPTS: undefined, GIT_DIR: '/dev/null', GIT_WORK_TREE: undefined };

/**
 * What `side` changes since `base`, which is undefined before the first commit. While a merge is being concluded,
 * what comes unchanged from the commit `merged` is not this change's doing.
 */
export async function readChanges(
  project: Project,
  base: string | undefined,
  side: Side,
  merged?: string,
  snapshot?: Snapshot,
): Promise<Changes> {
  const parents = await Promise.all([base, ...(merged ? [merged] : [])].map((one) => diffRows(project, one, side)));
  return toChanges(project, side, parents, snapshot);
}

/** The working tree, as if one change had added all of it. */
export async function readWholeTree(project: Project): Promise<Changes> {
  return { ...(await readChanges(project, undefined, 'working tree')), isWholeTree: true };
}

/** The same from diffs that have been read, one for each parent. A `snapshot` of `side` spares listing it again. */
export function toChanges(
  project: Project,
  side: Side,
  parents: readonly (readonly DiffRow[])[],
  snapshot?: Snapshot,
): Changes {
  const byPath = parents.map((rows) => new Map(rows.map((row) => [row.path, row])));
  const [rows = []] = parents;
  const touched = listPaths(parents.flat());
  return {
    files: rows.filter(({ path }) => byPath.every((parent) => parent.has(path))),
    touches: (target) => coupledPaths(target, touched).length > 0,
    async read(paths) {
      const wanted = byPath.map((parent) => paths.flatMap((path) => parent.get(path) ?? []));
      const [own = new Map(), other] = await Promise.all(wanted.map((some) => readTexts(project, side, some)));
      for (const [path, text] of other ?? []) own.set(path, addedToBoth(own.get(path), text));
      return own;
    },
    code: readCodeChanges(project, side, byPath, snapshot),
  };
}

function readCodeChanges(
  project: Project,
  side: Side,
  parents: readonly ReadonlyMap<string, DiffRow>[],
  snapshot: Snapshot | undefined,
): CodeChanges {
  const [own = new Map<string, DiffRow>()] = parents;
  const tree = once(() => openCodeTree(snapshot ?? openSide(project, side)));
  return {
    async readAfter(paths) {
      const rows = paths.flatMap((path) => own.get(path) ?? []).filter(({ after }) => after !== undefined);
      const blobs = await linesOfBlobs(
        getRepositoryTop(project),
        side === 'working tree' ? [] : rows.flatMap(({ after }) => after ?? []),
      );
      return new Map(
        rows.map(({ path, name, after = '' }) => {
          const lines = blobs.get(after) ?? linesOnDisk(project.root, name);
          return [path, typeof lines === 'string' ? lines : { text: `${lines.join('\n')}\n` }];
        }),
      );
    },
    readBefore: (paths) =>
      Promise.all(
        parents.map(async (parent) => {
          const rows = paths.flatMap((path) => parent.get(path) ?? []);
          const blobs = await linesOfBlobs(
            getRepositoryTop(project),
            rows.flatMap(({ before }) => before ?? []),
          );
          return new Map(
            rows.flatMap(({ path, before = '' }) => {
              const lines = blobs.get(before);
              return typeof lines === 'object' ? [[path, `${lines.join('\n')}\n`] as const] : [];
            }),
          );
        }),
      ),
    tree,
    // Settings are read as they are now, so that a new alias does not make an old import look new.
    async treeBefore() {
      const now = await tree();
      const paths = new Set(now.paths);
      for (const { path, status } of own.values()) if (status === 'added' || status === 'renamed') paths.delete(path);
      for (const { path, from = path, status } of own.values()) if (status !== 'added') paths.add(from);
      return { ...now, paths };
    },
  };
}

function openSide(project: Project, side: Side): Snapshot {
  if (side === 'working tree') return workingTree(project);
  return side === 'index' ? stagedTree(project) : revisionTree(project, side.commit);
}

type Text = FileText | Unreadable;

async function readTexts(project: Project, side: Side, rows: readonly DiffRow[]): Promise<Map<string, Text>> {
  const present = rows.filter(({ after }) => after !== undefined);
  const ids = present.flatMap(({ before, after }) => (side === 'working tree' ? [before] : [before, after]));
  const blobs = await linesOfBlobs(
    getRepositoryTop(project),
    ids.filter((id) => id !== undefined),
  );
  const blob = (id = ''): Lines => blobs.get(id) ?? [];
  const texts = new Map<string, Text>();
  const pairs = present.flatMap((row) => {
    const before = blob(row.before);
    const after = side === 'working tree' ? linesOnDisk(project.root, row.name) : blob(row.after);
    if (typeof after === 'string' && (after !== 'binary' || isSource(row.path))) texts.set(row.path, after);
    return typeof after === 'string' ? [] : [{ ...row, before: typeof before === 'string' ? [] : before, after }];
  });
  const added = await addedLines(pairs);
  for (const [index, { path, after }] of pairs.entries()) {
    const quotes = await syncedRules(path, after);
    texts.set(path, { lines: after, added: (added[index] ?? []).filter((line) => !quotes.has(after[line] ?? '')) });
  }
  return texts;
}

function isSource(path: string): boolean {
  return ['code', 'test'].includes(classifyFile(path));
}

/** The rules that sync has copied into an agent's file quote what they forbid. */
async function syncedRules(path: string, lines: readonly string[]): Promise<Set<string>> {
  if (!lines.some((line) => line.includes('tiebreak:rules'))) return new Set();
  const { AGENT_FILES, withRulesBlock } = await import('../../decisions/index.js');
  if (!AGENT_FILES.some((name) => path === name || path.endsWith(`/${name}`))) return new Set();
  // Markers that are not one pair make no block, and sync reports them.
  const emptied = collectFault([], () => withRulesBlock(lines.join('\n'), [], path));
  return new Set(emptied?.removed.map((rule) => `- ${rule}`));
}

function addedToBoth(one: Text | undefined, other: Text): Text {
  if (typeof one !== 'object' || typeof other !== 'object') return other;
  const alsoAdded = new Set(other.added);
  return { lines: one.lines, added: one.added.filter((index) => alsoAdded.has(index)) };
}

/**
 * For each pair, the indexes of the lines that `after` adds. Git compares files in which a number stands for each
 * line, so that no encoding, attribute or file name has a say, and no content can pass for a header.
 */
export async function addedLines(pairs: readonly Versions[]): Promise<number[][]> {
  const added = pairs.map(({ before, after }) => (before.length === 0 ? [...after.keys()] : []));
  if (pairs.every(({ before }) => before.length === 0)) return added;
  const patch = await withScratchFolder(async (cwd) => {
    for (const side of ['old', 'new']) fs.mkdirSync(join(cwd, side));
    for (const [index, { before, after }] of pairs.entries()) {
      if (before.length === 0) continue;
      const numbers = new Map<string, number>();
      fs.writeFileSync(join(cwd, 'old', String(index)), numbered(before, numbers));
      fs.writeFileSync(join(cwd, 'new', String(index)), numbered(after, numbers));
    }
    const { exitCode, stdout, stderr } = await tryGit(DIFF, { cwd, env: OUTSIDE_ANY_REPOSITORY });
    if (exitCode > (stdout.length > 0 ? 1 : 0)) throw new TiebreakError(`git diff failed: ${stderr.trim()}`);
    return stdout.toString();
  });
  let current: number[] | undefined;
  for (const [, file, start, count = '1'] of patch.matchAll(/^(?:\+\+\+ new\/(\d+)|@@ \S+ \+(\d+)(?:,(\d+))?)/gm)) {
    if (file !== undefined) current = added[Number(file)];
    else for (let offset = 0; offset < Number(count); offset++) current?.push(Number(start) - 1 + offset);
  }
  return added;
}

function numbered(lines: readonly string[], numbers: Map<string, number>): string {
  for (const line of lines) if (!numbers.has(line)) numbers.set(line, numbers.size);
  return lines.map((line) => `${numbers.get(line)}\n`).join('');
}
