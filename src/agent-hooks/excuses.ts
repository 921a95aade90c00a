import { TiebreakError } from '../base/errors.js';
import type { Entry } from '../decisions/index.js';
import { gitSync } from '../platform/git/run.js';
import type { Project } from '../project/project.js';
import type { Case, Problem } from '../rules/index.js';
import { currentIssue, exceptedPlans, type Finding, findingOf, hinter } from '../rules/index.js';

/** Judges again with what the audit would know, so that the hook blocks no line that the commit would let through. */
export async function unexcused(
  project: Project,
  suspected: ReadonlyMap<Entry, readonly Problem[]>,
  plain: Case,
  problemsOf: (rule: Entry, given: Case) => readonly Problem[],
): Promise<Finding[]> {
  const suspects = new Set([...suspected.values()].flat().flatMap(({ path }) => path ?? []));
  const ignored = [...suspects].filter((path) => isIgnored(project, path));
  const issue = await issueOf(project, plain);
  const planned = issue === undefined ? await exceptedPlans(project, plain.exceptions) : undefined;
  const reach: Case['reach'] = (path, globs) => !ignored.includes(path) && plain.reach(path, globs);
  const given = { ...plain, issue, planned, reach };
  return [...suspected].flatMap(([rule, found]) => {
    const hintsFor = hinter(rule, given, undefined);
    const problems = ignored.length + given.exceptions.length === 0 ? found : problemsOf(rule, given);
    return problems.map((problem) => findingOf(rule, problem, given.issue, hintsFor(problem)));
  });
}

async function issueOf(project: Project, { exceptions }: Case): Promise<string | undefined> {
  if (project.git && exceptions.some(({ issue }) => issue)) return currentIssue(project);
  return project.env.LL_ISSUE_ID?.trim() || undefined;
}

function isIgnored({ git, root }: Project, path: string): boolean {
  if (!git) return false;
  try {
    // This command refuses literal pathspecs. The leading `./` keeps a name from being read as magic.
    gitSync(['--no-literal-pathspecs', 'check-ignore', '--quiet', '--', `./${path}`], root);
    return true;
  } catch (error) {
    if (error instanceof TiebreakError) return false;
    throw error;
  }
}
