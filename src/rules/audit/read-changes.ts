import { collectFault, coupledPaths } from '../../decisions/index.js';
import type { Project } from '../../project/project.js';
import { addedLines } from './added-lines.js';
import { type Changes, type FileText, pathsOf } from './changes.js';
import { type Lines, linesOfBlobs, linesOnDisk } from './file-lines.js';
import { type DiffRow, diffRows, type Side, topOf } from './git-diff.js';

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

type Text = FileText | 'too large';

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
    if (after === 'too large') texts.set(row.path, after);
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
