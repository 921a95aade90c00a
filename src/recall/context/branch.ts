import { type Entry, statementOf } from '../../decisions/index.js';
import { categoriesOf } from '../../issues/index.js';
import { git, splitOnNul, tryGit } from '../../platform/git.js';
import type { Project } from '../../project/project.js';
import { termsOf } from '../search/terms.js';
import { TRUNKS } from './checkout.js';

/** Words that name a kind of branch, and not its subject. */
const ROUTINE = new Set(
  termsOf(`main master trunk develop dev head origin release feature feat fix bugfix hotfix bug enh epic chore docs
  refactor test wip tmp update patch issue task branch worktree tiebreak claude codex`),
);

/** The files that commits have changed since the branch left the trunk. On the trunk, those not pushed yet. */
export async function branchFiles(project: Project, branch: string | undefined): Promise<string[]> {
  const options = { cwd: project.root };
  const names = TRUNKS.map((name) => `refs/${name}`).filter((name) => name !== `refs/heads/${branch}`);
  const refs = (await git(['for-each-ref', '--format=%(refname)', ...names], options)).split('\n');
  // On the trunk, another local branch with a trunk's name is a leftover, and no starting point.
  const isTrunk = names.length < TRUNKS.length;
  const trunks = refs.filter((ref) => names.includes(ref) && !(isTrunk && ref.startsWith('refs/heads/')));
  if (trunks.length === 0) return [];
  // With several, git gives the nearest fork: a local trunk that lags does not bring in other people's work.
  const fork = await tryGit(['merge-base', 'HEAD', ...trunks], options);
  if (fork.exitCode !== 0) return [];
  const flags = ['-r', '-z', '--name-only', '--no-renames', '--relative'];
  return splitOnNul(await git(['diff-tree', ...flags, fork.stdout.toString().trim(), 'HEAD'], options));
}

/** The one issue that a branch is named after. */
export function branchIssue(project: Project, branch: string): string | undefined {
  const prefixes = new Set(categoriesOf(project).map(({ prefix }) => prefix.toUpperCase()));
  const ids = [...branch.toUpperCase().matchAll(/(?<![A-Z])([A-Z]+)-\d+/g)];
  const known = ids.filter(([, prefix = '']) => prefixes.has(prefix));
  return known.length === 1 ? known[0]?.[0] : undefined;
}

/** The entries whose statement or labels hold half of a branch's words, with one rare word or two others. */
export function namedByBranch(entries: readonly Entry[], branch: string): Entry[] {
  const name = branch.split('/').at(-1) ?? '';
  const words = [...new Set(termsOf(name))].filter((word) => !ROUTINE.has(word) && !/^(?:v?\d+|.)$/.test(word));
  if (words.length === 0) return [];
  const hits = entries.map((entry) => {
    const own = new Set(termsOf([entry.title, statementOf(entry), ...entry.labels].join(' ')));
    return { entry, shared: words.filter((word) => own.has(word)) };
  });
  const holders = (word: string): number => hits.filter(({ shared }) => shared.includes(word)).length;
  const rare = words.filter((word) => holders(word) <= Math.max(3, entries.length / 50));
  return hits
    .filter(({ shared }) => shared.length >= words.length / 2)
    .filter(({ shared }) => shared.length > 1 || shared.some((word) => rare.includes(word)))
    .sort((a, b) => b.shared.length - a.shared.length)
    .map(({ entry }) => entry);
}
