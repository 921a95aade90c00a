import type { Log } from '../../decisions/index.js';
import { activeEntries } from '../../decisions/index.js';
import type { Project } from '../../project/project.js';
import { recordFolders } from '../../project/sources.js';
import { branchFiles, branchIssue, namedByBranch } from './branch.js';
import type { Checkout } from './checkout.js';
import { type Digest, digestOf } from './digest.js';
import { withExceptions } from './exceptions.js';
import { rankEntries, withGeneralRules } from './rank.js';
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
