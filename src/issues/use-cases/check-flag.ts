import type { Project } from '../../project/project.js';
import { textField } from '../fields.js';
import { isFlagKey } from '../flag-key.js';
import { readIssue } from '../read-issue.js';

interface CheckFlagInput {
  readonly id: string;
  readonly field: string;
}

/** Whether a frontmatter flag is true. `decision_needed` is read as the gate reads it: in doubt, it is set. */
export async function checkFlag(
  project: Project,
  { id, field }: CheckFlagInput,
): Promise<{ id: string; field: string; set: boolean }> {
  const issue = await readIssue(project, id);
  const set = isFlagKey(field) ? issue.decisionNeeded : textField(issue.fields, field)?.toLowerCase() === 'true';
  return { id: issue.id, field, set };
}
