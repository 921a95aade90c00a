import { timestamp } from '../../base/clock.js';
import { TiebreakError } from '../../base/errors.js';
import { field, type Input, required } from '../../base/input.js';
import { requirePerson } from '../../project/person.js';
import type { Project } from '../../project/project.js';
import { changeEntry } from '../change-entry.js';
import { afterChange, type ChangeReport } from './after-change.js';
import { ENTRY_AND_REASON } from './fields.js';
import { checkDate } from './new-entry.js';

export const OUTCOME_INPUT = {
  ...ENTRY_AND_REASON,
  result: required(field.oneOf(['worked', 'did_not_work', 'mixed', 'reversed'], 'how it turned out')),
  notes: field.text('what was seen'),
  measuredAt: field.text('when it was seen (default: now)', { takes: 'time' }),
  force: field.boolean('replace an earlier outcome, which stays in the history'),
};
export type OutcomeInput = Input<typeof OUTCOME_INPUT>;

/** Records how a decision turned out. */
export async function recordOutcome(project: Project, input: OutcomeInput): Promise<ChangeReport> {
  const { id, result, notes, measuredAt, force, reason } = input;
  const by = await requirePerson(project, 'record an outcome');
  if (measuredAt) checkDate('measuredAt', measuredAt);
  const changed = await changeEntry(project, id, { action: 'outcome', by, note: reason }, (entry) => {
    if (entry.type !== 'decision') {
      throw new TiebreakError(`${entry.id} is not a decision: its type is ${entry.type}`, {
        remedy: 'Only a decision has an outcome.',
      });
    }
    if (entry.outcome && !force) {
      throw new TiebreakError(`${entry.id} already has an outcome: ${entry.outcome.result}`, {
        remedy: (name) => `Use ${name('force')} to replace it; the earlier one stays in its history.`,
      });
    }
    const outcome = { result, measured_at: measuredAt || timestamp(project.clock), ...(notes ? { notes } : {}) };
    return { ...entry, outcome };
  });
  return afterChange(project, changed);
}
