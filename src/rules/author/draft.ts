import { TiebreakError } from '../../base/errors.js';
import type { Check, Draft } from '../../decisions/index.js';
import { compilePattern } from '../../formats/code/patterns.js';
import { detectLanguage } from '../../formats/code/syntax.js';
import { patternReplyFormat } from '../../formats/generated/pattern-reply.js';
import { oneLine } from '../../formats/text.js';
import { NO_ISSUE, selectHost } from '../../hosts/index.js';
import type { Project } from '../../project/project.js';
import { fitsAnyLanguage } from '../audit/code-check.js';
import { workingTree } from '../snapshot.js';

const INSTRUCTIONS = `Write one ast-grep pattern that matches code which breaks the rule in the material.
A pattern is a piece of code in one of the project's languages. In it, $A stands for one syntax node and $$$ for any number of them, as in eval($$$) or $A.unwrap().
It must match nothing that keeps to the rule. If the rule is about meaning, types or several files, leave the pattern empty and say why.`;

/** Has a model draft a syntax pattern for a rule. It must match the model's own bad example, and not its good one. */
export async function draftPattern(project: Project, rule: Draft, name: string | undefined): Promise<Check> {
  const host = await selectHost(project, { host: name });
  if (host.kind !== 'model') {
    throw new TiebreakError('drafting a pattern needs a model', {
      remedy: (field) => `Choose one with ${field('host')}, or write the pattern yourself with ${field('forbidCode')}.`,
    });
  }
  const paths = await workingTree(project).paths();
  const languages = [...new Set(paths.flatMap((path) => detectLanguage(path) ?? []))];
  const material = `Rule: ${rule.rule}\nReason: ${rule.rationale ?? ''}\nLanguages: ${languages.join(', ')}`;
  const request = { step: 'draft-check', issueId: rule.issue ?? NO_ISSUE, instructions: INSTRUCTIONS, material };
  const result = await host.ask({ ...request, reply: patternReplyFormat });
  if (!result.ok) throw new TiebreakError(`no pattern was drafted: ${result.failure.message}`);
  const { pattern, breaks, keeps, reason } = result.value;
  const remedy = 'Nothing was written. Leave the rule to the reviewer, or write a check yourself.';
  if (pattern.trim() === '') throw new TiebreakError(`the model found no pattern: ${oneLine(reason)}`, { remedy });
  const matches = (example: string): Promise<boolean> => fitsAnyLanguage(compilePattern(pattern, example), paths);
  if (!(await matches(breaks)) || (await matches(keeps))) {
    throw new TiebreakError(`the drafted pattern ${oneLine(pattern)} does not tell its own examples apart`, { remedy });
  }
  return { forbid_code: pattern, example: breaks };
}
