import {
  filterFor,
  findIssueFile,
  idKey,
  listCategories,
  listIssueFiles,
  requireCategory,
  unknownWord,
} from '../../issues/index.js';
import type { Project } from '../../project/project.js';
import type { Scope } from '../scheduler/queue.js';

/** Narrows a run. An issue must pass every filter that is given. */
export interface Selection {
  readonly only?: readonly string[];
  readonly skip?: readonly string[];
  readonly types?: readonly string[];
  readonly priorities?: readonly string[];
  /** Any one of them is enough. */
  readonly labels?: readonly string[];
  /** A key of `issues.categories`, such as `bugs`. */
  readonly category?: string;
  /** How many issues the run may take up; 0 is all. */
  readonly maxIssues?: number;
}

/** Throws for an id, type, priority or category that the project does not have. */
export function selectScope(project: Project, idsAsTyped: readonly string[], select: Selection = {}): Scope {
  const { only = [], skip = [], types = [], priorities, labels, category, maxIssues } = select;
  const [isListed, isSkipped] = [idMatcher(project, only), idMatcher(project, skip)];
  const prefixLists = [
    types.map((type) => requireCategory(project, type).prefix),
    category ? [requirePrefix(project, category)] : [],
  ].filter((prefixes) => prefixes.length > 0);
  return {
    named: new Set(idsAsTyped.map((id) => findIssueFile(project, id).id)),
    admitsId: (id) =>
      (only.length === 0 || isListed(id)) &&
      !isSkipped(id) &&
      prefixLists.every((prefixes) => prefixes.some((prefix) => id.startsWith(`${prefix}-`))),
    admits: filterFor(project, { status: ['all'], priority: priorities, label: labels }),
    most: maxIssues || Number.POSITIVE_INFINITY,
  };
}

/** An id that no file has is only warned of: a script's list may outlive its issues, or a watching run meet it later. */
function idMatcher(project: Project, idsAsTyped: readonly string[]): (id: string) => boolean {
  const means = (typed: string, id: string): boolean => {
    const key = idKey(typed.trim());
    return idKey(id) === key || idKey(id).endsWith(`-${key}`);
  };
  const files = idsAsTyped.length > 0 ? listIssueFiles(project).files : [];
  for (const typed of idsAsTyped) {
    if (!files.some(({ id }) => means(typed, id))) project.warn({ message: `there is no issue ${typed}` });
  }
  return (id) => idsAsTyped.some((typed) => means(typed, id));
}

function requirePrefix(project: Project, name: string): string {
  const categories = listCategories(project);
  const category = categories.find((known) => known.name.toLowerCase() === name.toLowerCase());
  if (category) return category.prefix;
  throw unknownWord(
    'category',
    name,
    categories.map((known) => known.name),
  );
}
