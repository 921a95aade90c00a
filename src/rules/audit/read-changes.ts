import { join } from 'node:path';
import { TiebreakError } from '../../base/errors.js';
import { collectFault, coupledPaths } from '../../decisions/index.js';
import { fs } from '../../platform/fs.js';
import { tryGit } from '../../platform/git/run.js';
import { withScratchFolder } from '../../platform/scratch-folder.js';
import type { Project } from '../../project/project.js';
import { type Changes, type FileText, pathsOf, type Unreadable } from './changes.js';
import { type Lines, linesOfBlobs, linesOnDisk } from './file-lines.js';
import { type DiffRow, diffRows, type Side, topOf } from './git-diff.js';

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
): Promise<Changes> {
  const parents = await Promise.all([base, ...(merged ? [merged] : [])].map((one) => diffRows(project, one, side)));
  return changesOf(project, side, parents);
}

/** The same from diffs that have been read, one for each parent. */
export function changesOf(project: Project, side: Side, parents: readonly (readonly DiffRow[])[]): Changes {
  const byPath = parents.map((rows) => new Map(rows.map((row) => [row.path, row])));
  const [rows = []] = parents;
  const touched = pathsOf(parents.flat());
  return {
    files: rows.filter(({ path }) => byPath.every((parent) => parent.has(path))),
    touches: (target) => coupledPaths(target, touched).length > 0,
    async read(paths) {
      const wanted = byPath.map((parent) => paths.flatMap((path) => parent.get(path) ?? []));
      const [own = new Map(), other] = await Promise.all(wanted.map((some) => readTexts(project, side, some)));
      for (const [path, text] of other ?? []) own.set(path, addedToBoth(own.get(path), text));
      return own;
    },
  };
}

type Text = FileText | Unreadable;

async function readTexts(project: Project, side: Side, rows: readonly DiffRow[]): Promise<Map<string, Text>> {
  const present = rows.filter(({ after }) => after !== undefined);
  const ids = present.flatMap(({ before, after }) => (side === 'working tree' ? [before] : [before, after]));
  const blobs = await linesOfBlobs(
    topOf(project),
    ids.filter((id) => id !== undefined),
  );
  const blob = (id = ''): Lines => blobs.get(id) ?? [];
  const texts = new Map<string, Text>();
  const pairs = present.flatMap((row) => {
    const before = blob(row.before);
    const after = side === 'working tree' ? linesOnDisk(project.root, row.name) : blob(row.after);
    if (typeof after === 'string' && after !== 'binary') texts.set(row.path, after);
    return typeof after === 'string' ? [] : [{ ...row, before: typeof before === 'string' ? [] : before, after }];
  });
  const added = await addedLines(pairs);
  for (const [index, { path, after }] of pairs.entries()) {
    const quotes = await syncedRules(path, after);
    texts.set(path, { lines: after, added: (added[index] ?? []).filter((line) => !quotes.has(after[line] ?? '')) });
  }
  return texts;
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
