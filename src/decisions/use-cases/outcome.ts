import { timestamp } from '../../base/clock.js';
import { TiebreakError } from '../../base/errors.js';
import { requirePerson } from '../../project/person.js';
import type { Project } from '../../project/project.js';
import { changeEntry } from '../change-entry.js';
import type { Entry } from '../entry.js';
import { afterChange, type ChangeReport } from './after-change.js';
import { checkDate } from './new-entry.js';

export interface OutcomeInput {
  readonly id: string;
  readonly result: NonNullable<Entry['outcome']>['result'];
  readonly notes?: string;
  /** The present time by default. */
  readonly measuredAt?: string;
  /** Replaces an earlier outcome, which stays in the history. */
  readonly force?: boolean;
  readonly reason?: string;
}

/** Records how a decision turned out. */
export async function recordOutcome(project: Project, input: OutcomeInput): Promise<ChangeReport> {
  const { id, result, notes, measuredAt, force, reason } = input;
  const by = await requirePerson(project, 'record an outcome');
  if (measuredAt) checkDate('--measured-at', measuredAt);
  const changed = await changeEntry(project, id, { action: 'outcome', by, note: reason }, (entry) => {
    if (entry.type !== 'decision') {
      throw new TiebreakError(`${entry.id} is not a decision: its type is ${entry.type}`, {
        remedy: 'Only a decision has an outcome.',
      });
    }
    if (entry.outcome && !force) {
      throw new TiebreakError(`${entry.id} already has an outcome: ${entry.outcome.result}`, {
        remedy: 'Use --force to replace it; the earlier one stays in its history.',
      });
    }
    const outcome = { result, measured_at: measuredAt || timestamp(project.clock), ...(notes ? { notes } : {}) };
    return { ...entry, outcome };
  });
  return afterChange(project, changed);
}
