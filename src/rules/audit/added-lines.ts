import { join } from 'node:path';
import { TiebreakError } from '../../base/errors.js';
import { fs } from '../../platform/fs.js';
import { tryGit } from '../../platform/git.js';
import { withScratchFolder } from './scratch-folder.js';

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
