import { TiebreakError } from '../base/errors.js';
import { LIMITS } from '../base/limits.js';
import type { Entry } from '../decisions/index.js';
import { reachIn } from '../decisions/index.js';
import { once } from '../formats/code/tree.js';
import { decodeLeniently } from '../formats/utf8.js';
import { readBytes } from '../platform/files.js';
import { gitSync } from '../platform/git/run.js';
import type { Project } from '../project/project.js';
import type { FileLog } from '../recall/index.js';
import type { Case, Changes, Finding, Problem } from '../rules/index.js';
import { judge } from '../rules/index.js';
import type { ProjectEdit } from './edits/edit.js';

/**
 * What these edits add and `rules` forbid. A rule's `require` and command are left to the audit, as is a file that does
 * not parse yet: a file may be written in several steps, and a hook runs no code.
 */
export async function guardRules(
  project: Project,
  log: FileLog,
  rules: readonly Entry[],
  edits: readonly ProjectEdit[],
): Promise<Finding[]> {
  const changes = foreseeChanges(project, edits);
  const plain: Case = { changes, exceptions: [], reach: reachIn(project), issue: undefined, now: project.clock.now() };
  const forbidding = rules.map((rule) => ({
    ...rule,
    check: { ...rule.check, require: undefined, command: undefined },
  }));
  const suspected = await findViolations(project, forbidding, plain);
  if (suspected.length === 0) return [];

  // Whatever excuses an edit costs a git process or more, so it is looked for only now.
  const { currentIssue, exceptedPlans, toFinding, createHinter } = await import('../rules/index.js');
  const broken = [...new Set(suspected.map(({ rule }) => rule))];
  const exceptions = log.entries.filter(
    ({ type, rule_ref }) => type === 'exception' && broken.some(({ id }) => id === rule_ref),
  );
  const suspects = new Set(suspected.flatMap(({ problem }) => problem.path ?? []));
  const ignored = [...suspects].filter((path) => isIgnored(project, path));
  const needsIssue = project.git && exceptions.some(({ issue }) => issue);
  const issue = needsIssue ? await currentIssue(project) : project.env.LL_ISSUE_ID?.trim() || undefined;
  const planned = issue === undefined ? await exceptedPlans(project, exceptions) : undefined;
  const reach: Case['reach'] = (path, globs) => !ignored.includes(path) && plain.reach(path, globs);
  const given = { ...plain, exceptions, issue, planned, reach };
  const unexcused = ignored.length + exceptions.length === 0 ? suspected : await findViolations(project, broken, given);
  return unexcused.map(({ rule, problem }) =>
    toFinding(rule, problem, issue, createHinter(rule, given, undefined)(problem)),
  );
}

async function findViolations(
  project: Project,
  rules: readonly Entry[],
  given: Case,
): Promise<{ rule: Entry; problem: Problem }[]> {
  return (await judge(rules, given)).flatMap(({ entry: rule, state, problems }) => {
    if (state === 'broken') {
      project.warn({ message: `rule ${rule.id} was not checked: ${problems[0]?.detail}`, remedy: 'Amend its check.' });
    }
    return state === 'violated'
      ? problems.filter(({ level }) => level === 'error').map((problem) => ({ rule, problem }))
      : [];
  });
}

/** The edits as a change, before they are made. A file is read only when a rule asks for it. */
function foreseeChanges(project: Project, edits: readonly ProjectEdit[]): Changes {
  const versions = new Map(edits.map((edit) => [edit.path, once(() => foreseeTexts(edit))]));
  const collect = <T>(paths: readonly string[], pick: (texts: Texts) => T | undefined): Map<string, T> =>
    new Map(
      paths.flatMap((path) => {
        const picked = pick(versions.get(path)?.() ?? {});
        return picked === undefined ? [] : [[path, picked] as const];
      }),
    );
  const splitLines = (text: string): string[] => text.replace(/\r?\n$/, '').split(/\r?\n/);
  const treeBefore = once(async () => {
    const { openCodeTree, workingTree } = await import('../rules/index.js');
    return openCodeTree(workingTree(project));
  });
  return {
    files: edits.map(({ path, oldPath }) => ({ path, from: oldPath })),
    touches: () => false,
    read: async (paths) =>
      collect(paths, ({ before, after }) => {
        if (after === undefined) return undefined;
        const lines = splitLines(after);
        return { lines, added: findAddedLines(before === undefined ? [] : splitLines(before), lines) };
      }),
    code: {
      readAfter: async (paths) => collect(paths, ({ after }) => (after === undefined ? undefined : { text: after })),
      readBefore: async (paths) => [collect(paths, ({ before }) => before)],
      treeBefore,
      async tree() {
        const tree = await treeBefore();
        return { ...tree, paths: new Set([...tree.paths, ...versions.keys()]) };
      },
    },
  };
}

interface Texts {
  readonly before?: string;
  readonly after?: string;
}

function foreseeTexts({ path, file, from, apply }: ProjectEdit): Texts {
  const before = readBytes(from ?? file, { name: path, maxBytes: LIMITS.auditFileBytes });
  const after = apply(before);
  return {
    before: before && decodeLeniently(before),
    after: Buffer.isBuffer(after) ? decodeLeniently(after) : undefined,
  };
}

/** The indexes of the lines that there are more of than before. A line that only moves is not one of them. */
function findAddedLines(before: readonly string[], after: readonly string[]): number[] {
  // Without the common end, the copy that counts as new is the one where the edit is.
  let common = 0;
  while (common < Math.min(before.length, after.length) && before.at(-1 - common) === after.at(-1 - common)) common++;
  const unused = new Map<string, number>();
  for (const line of before.slice(0, before.length - common)) unused.set(line, (unused.get(line) ?? 0) + 1);
  return after.slice(0, after.length - common).flatMap((line, index) => {
    const left = unused.get(line) ?? 0;
    unused.set(line, left - 1);
    return left > 0 ? [] : index;
  });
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
