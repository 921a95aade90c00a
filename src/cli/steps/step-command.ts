import type { Command } from 'commander';
import type { StepResult } from '../../workflow/index.js';
import { note } from '../output.js';

export interface StepFlags {
  readonly host?: string;
  readonly dryRun?: boolean;
  readonly force?: boolean;
}

interface Outcome {
  readonly id: string;
  readonly path: string;
  readonly changed: boolean;
}

/** The argument and flags that refine, wire and confidence-check share. */
export function addStepOptions(command: Command): Command {
  return command
    .argument('<id>', 'the issue, such as FEAT-007')
    .option('--host <host>', 'builtin, openai, claude-code, codex, opencode, gemini or command')
    .option('--auto', 'ask nothing; this step never does')
    .option('--dry-run', 'show the result and write nothing')
    .option('--force', 'do it again even if the issue is unchanged');
}

/** One line on what became of the file. */
export function describeChange({ id, path, changed, dry_run }: StepResult<Outcome>): string {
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
