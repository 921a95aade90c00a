import {
  activeEntries,
  coveredPaths,
  type Entry,
  isRequiredRule,
  type Log,
  type Occasion,
  summarizeEntry,
  whyIdle,
} from '../../decisions/index.js';
import { searchTerms } from '../../formats/words/terms.js';
import { listCategories } from '../../issues/index.js';
import { mergeBase } from '../../platform/git/revisions.js';
import { git, splitOnNul } from '../../platform/git/run.js';
import type { Project } from '../../project/project.js';
import { recordFolders } from '../../project/sources.js';
import { type Checkout, TRUNKS } from './checkout.js';
import { type Digest, digestOf } from './digest.js';
import { rankEntries, type Subject, unlessBroken, withGeneralRules } from './rank.js';
import { isAbout, type Ranked, type Reason } from './relevance.js';
import { surroundingsOf } from './surroundings.js';

export interface Context extends Digest {
  readonly working_set: {
    readonly branch: string | null;
    readonly issue: string | null;
    readonly files: readonly string[];
    /** Files that an entry names, one import or co-change away. */
    readonly neighbours: readonly string[];
  };
}

/** Words that name a kind of branch, and not its subject. */
const ROUTINE = new Set(
  searchTerms(`main master trunk develop dev head origin release feature feat fix bugfix hotfix bug enh epic chore docs
  refactor test wip tmp update patch issue task branch worktree tiebreak claude codex`),
);

/** The context for the given files, or else for a checkout's changes and branch. */
export async function chooseContext(
  project: Project,
  log: Log,
  { files: given, checkout, budget }: { files?: readonly string[]; checkout?: Checkout; budget?: number },
): Promise<Context> {
  const branch = checkout?.branch;
  const files = given ?? (checkout ? await changedFiles(project, checkout) : []);
  const issue = given ? undefined : project.env.LL_ISSUE_ID?.trim() || (branch && branchIssue(project, branch));
  const offered = activeEntries(log).filter(({ type }) => type !== 'exception');
  const worded = branch ? namedByBranch(offered, branch) : [];
  const hasSubject = files.length > 0 || worded.length > 0 || issue;
  const around = hasSubject ? await surroundingsOf(project, log, files) : {};
  const subject = { warn: project.warn, ...around, issue: issue || undefined, worded };
  const ranked = withExceptions(log, withGeneralRules(log, rankEntries(log, subject)), subject, project.clock.now());
  const working_set = { branch: branch ?? null, issue: issue ?? null, files, neighbours: around.neighbours ?? [] };
  return { ...digestOf(ranked, budget), working_set };
}

/** Uncommitted files first. Issues and the log are records of the work, and no part of it. */
async function changedFiles(project: Project, { head, branch, dirty }: Checkout): Promise<string[]> {
  const records = recordFolders(project);
  const files = new Set([...dirty, ...(head ? await branchFiles(project, branch) : [])]);
  return [...files].filter((path) => !records.some((folder) => path.startsWith(`${folder}/`)));
}

/** Adds the exceptions that lift a ranked entry for this work. They come first after the required rules. */
function withExceptions(log: Pick<Log, 'entries'>, ranked: readonly Ranked[], subject: Subject, now: Date): Ranked[] {
  const { files = [], issue } = subject;
  const occasion: Occasion = { issue, now };
  const listed = new Set(ranked.map(({ entry }) => entry.id));
  const exceptions = activeEntries(log).flatMap((entry): Ranked[] => {
    if (entry.type !== 'exception' || !listed.has(entry.rule_ref ?? '') || whyIdle(entry, occasion)) return [];
    const match = unlessBroken(entry, subject, () => coveredPaths(entry, files, occasion))?.[0];
    const reasons: Reason[] = [];
    if (issue && isAbout(entry, issue)) reasons.push({ kind: 'issue', match: issue });
    if (match !== undefined) reasons.push({ kind: 'file', match });
    return reasons.length > 0 ? [{ entry, score: 1, reasons }] : [];
  });
  const required = ranked.filter(({ entry }) => isRequiredRule(entry));
  return [...required, ...exceptions, ...ranked.filter(({ entry }) => !isRequiredRule(entry))];
}

/** The files that commits have changed since the branch left the trunk. On the trunk, those not pushed yet. */
async function branchFiles(project: Project, branch: string | undefined): Promise<string[]> {
  const options = { cwd: project.root };
  const names = TRUNKS.map((name) => `refs/${name}`).filter((name) => name !== `refs/heads/${branch}`);
  const refs = (await git(['for-each-ref', '--format=%(refname)', ...names], options)).split('\n');
  // On the trunk, another local branch with a trunk's name is a leftover, and no starting point.
  const isTrunk = names.length < TRUNKS.length;
  const trunks = refs.filter((ref) => names.includes(ref) && !(isTrunk && ref.startsWith('refs/heads/')));
  if (trunks.length === 0) return [];
  // With several, git gives the nearest fork: a local trunk that lags does not bring in other people's work.
  const fork = await mergeBase(project.root, 'HEAD', ...trunks);
  if (fork === undefined) return [];
  const flags = ['-r', '-z', '--name-only', '--no-renames', '--relative'];
  return splitOnNul(await git(['diff-tree', ...flags, fork, 'HEAD'], options));
}

/** The one issue that a branch is named after. */
function branchIssue(project: Project, branch: string): string | undefined {
  const prefixes = new Set(listCategories(project).map(({ prefix }) => prefix.toUpperCase()));
  const ids = [...branch.toUpperCase().matchAll(/(?<![A-Z])([A-Z]+)-\d+/g)];
  const known = ids.filter(([, prefix = '']) => prefixes.has(prefix));
  return known.length === 1 ? known[0]?.[0] : undefined;
}

/** The entries whose statement or labels hold half of a branch's words, with one rare word or two others. */
function namedByBranch(entries: readonly Entry[], branch: string): Entry[] {
  const name = branch.split('/').at(-1) ?? '';
  const words = [...new Set(searchTerms(name))].filter((word) => !ROUTINE.has(word) && !/^(?:v?\d+|.)$/.test(word));
  if (words.length === 0) return [];
  const hits = entries.map((entry) => {
    const own = new Set(searchTerms([entry.title, summarizeEntry(entry), ...entry.labels].join(' ')));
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
