import type { Command } from 'commander';
import { type DismissReport, dismissEntry } from '../../workflow/index.js';
import { addExamples, projectOf } from '../command.js';
import { note } from '../output.js';
import { addIdAndReason, reportChange } from './change-command.js';

export function define(command: Command): void {
  addIdAndReason(command).action(async (id: string, { reason }: { reason?: string }) => {
    const entry = await dismissEntry(await projectOf(command), { id, reason });
    reportChange(command, entry, () => `Dismissed ${entry.id}`);
    if (entry.answered) note(nextStep(entry.answered));
  });
  addExamples(command, "tiebreak decisions dismiss 3918de12 --reason 'We do not run Redis'");
}

function nextStep({ issue, question, flagged }: NonNullable<DismissReport['answered']>): string {
  if (!flagged) return `It answered a question of ${issue}, which is finished. Check what was built on it.`;
  const answer = question === 'flag' ? '--choose "your answer"' : `--question ${question} --choose LABEL`;
  return `It answered a question of ${issue}, which now waits for you:\n  tiebreak decide ${issue} ${answer} --reason "why"`;
}
