import { LIMITS } from '../base/limits.js';
import type { Entry } from '../decisions/index.js';
import { reachIn } from '../decisions/index.js';
import { BrokenPattern } from '../formats/pattern.js';
import { decodeLeniently } from '../formats/utf8.js';
import { readBytes } from '../platform/files.js';
import type { Project } from '../project/project.js';
import type { FileLog } from '../recall/index.js';
import type { Case, FileText, Finding, Problem } from '../rules/index.js';
import { checkPatterns, pathsInScope } from '../rules/index.js';
import type { ProjectEdit } from './edits/edit.js';

/**
 * The lines that these edits add and `rules` forbid. A rule's `require` and command are left to the audit: a file may
 * be written in several steps, and a hook runs no code.
 */
export async function guardRules(
  project: Project,
  log: FileLog,
  rules: readonly Entry[],
  edits: readonly ProjectEdit[],
): Promise<Finding[]> {
  const files = edits.map(({ path, oldPath }) => ({ path, from: oldPath }));
  const changes = { files, touches: () => false };
  const plain: Case = { changes, exceptions: [], reach: reachIn(project), issue: undefined, now: project.clock.now() };
  const texts = new Map<string, FileText>();
  const problemsOf = (rule: Entry, given: Case): readonly Problem[] => {
    const forbidding = { ...rule, check: { paths: rule.check?.paths, forbid: rule.check?.forbid } };
    try {
      const inScope = pathsInScope(rule, given);
      for (const edit of edits.filter(({ path }) => inScope.includes(path) && !texts.has(path))) {
        texts.set(edit.path, textAfter(edit));
      }
      return inScope.length === 0 ? [] : checkPatterns(forbidding, given, texts).problems;
    } catch (error) {
      if (!(error instanceof BrokenPattern)) throw error;
      project.warn({ message: `rule ${rule.id} was not checked: ${error.message}`, remedy: 'Amend its check.' });
      return [];
    }
  };
  const broken = rules.map((rule) => [rule, problemsOf(rule, plain)] as const).filter(([, found]) => found.length > 0);
  if (broken.length === 0) return [];
  // Whatever excuses a line costs a git process or more, so it is looked for only now.
  const exceptions = log.entries.filter(
    ({ type, rule_ref }) => type === 'exception' && broken.some(([{ id }]) => id === rule_ref),
  );
  return (await import('./excuses.js')).unexcused(project, new Map(broken), { ...plain, exceptions }, problemsOf);
}

function textAfter({ path, file, from, apply }: ProjectEdit): FileText {
  const before = readBytes(from ?? file, { name: path, maxBytes: LIMITS.auditFileBytes });
  const after = apply(before);
  if (after === undefined || after === 'deleted') return { lines: [], added: [] };
  const linesOf = (bytes: Buffer): string[] =>
    decodeLeniently(bytes)
      .replace(/\r?\n$/, '')
      .split(/\r?\n/);
  const lines = linesOf(after);
  return { lines, added: addedAmong(before ? linesOf(before) : [], lines) };
}

/** The indexes of the lines that there are more of than before. A line that only moves is not one of them. */
function addedAmong(before: readonly string[], after: readonly string[]): number[] {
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
