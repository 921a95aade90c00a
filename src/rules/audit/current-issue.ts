import { listCategories } from '../../issues/index.js';
import { tryGit } from '../../platform/git/run.js';
import type { Project } from '../../project/project.js';
import { topOf } from './git-diff.js';

/** The issue that a diff belongs to: LL_ISSUE_ID, else the one id in the branch's name. */
export async function currentIssue(project: Project): Promise<string | undefined> {
  const given = project.env.LL_ISSUE_ID?.trim();
  if (given) return given;
  const { stdout } = await tryGit(['symbolic-ref', '--quiet', 'HEAD'], { cwd: topOf(project) });
  // GitHub Actions checks a pull request out on no branch.
  const branch = (stdout.toString() || project.env.GITHUB_HEAD_REF || '').toUpperCase();
  const prefixes = new Set(listCategories(project).map(({ prefix }) => prefix.toUpperCase()));
  const ids = [...branch.matchAll(/(?<![A-Z])([A-Z]+)-\d+/g)].filter(([, prefix = '']) => prefixes.has(prefix));
  return ids.length === 1 ? ids[0]?.[0] : undefined;
}
