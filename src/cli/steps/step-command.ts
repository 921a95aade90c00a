import { argument, field } from '../../base/input.js';
import type { StepResult } from '../../workflow/index.js';
import { note } from '../output.js';

interface Edited {
  readonly id: string;
  readonly path: string;
  readonly changed: boolean;
}

/** The argument and flags that refine, wire and confidence-check share. */
export const STEP_INPUT = {
  id: argument(field.text('the issue, such as FEAT-007')),
  host: field.text('builtin, openai, claude-code, codex, opencode, gemini or command', { takes: 'host' }),
  auto: field.boolean('ask nothing; this step never does'),
  dryRun: field.boolean('show the result and write nothing'),
  force: field.boolean('do it again even if the issue is unchanged'),
};

/** One line on what became of the file. */
export function describeChange({ id, path, changed, dry_run }: StepResult<Edited>): string {
  if (!changed) return `${id}: nothing to change.`;
  return `${id}: ${dry_run ? 'would update' : 'updated'} ${path}`;
}

export function describeFlag({ id, decision_needed }: { id: string; decision_needed: boolean }): string[] {
  return decision_needed ? [`A decision is needed. Next: tiebreak decide ${id}`] : [];
}

export function noteTokens({ usage }: StepResult<unknown>): void {
  const tokens = usage.input_tokens + usage.output_tokens;
  if (tokens > 0) note(`Used ${tokens} tokens.`);
}
