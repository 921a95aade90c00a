import { TiebreakError } from '../../base/errors.js';
import { requirePerson } from '../../project/person.js';
import type { Project } from '../../project/project.js';
import { changeEntry } from '../change-entry.js';
import type { Entry } from '../entry.js';
import type { Log } from '../log.js';
import { statusOf } from '../status.js';
import { afterChange, type ChangeReport } from './after-change.js';
import { confirmed } from './confirm.js';
import { type CheckInput, checkOf, refuseBlanks } from './new-entry.js';

export interface PromoteInput extends CheckInput {
  readonly id: string;
  /** `required` by default. */
  readonly enforcement?: Entry['enforcement'];
  /** New words for the rule; the decision's own by default. */
  readonly rule?: string;
  /** Promotes even a decision that was reversed or no longer binds. */
  readonly force?: boolean;
  readonly reason?: string;
}

/** Turns a decision into a rule with the same id and every key that it had. Whoever promotes it also confirms it. */
export async function promoteDecision(project: Project, input: PromoteInput): Promise<ChangeReport> {
  const { id, force, reason, enforcement = 'required', ...fields } = input;
  const by = await requirePerson(project, 'promote a decision');
  refuseBlanks(fields);
  const changed = await changeEntry(project, id, { action: 'promote', by, note: reason }, (entry, log) => {
    if (entry.type !== 'decision') {
      throw new TiebreakError(`${entry.id} is not a decision: its type is ${entry.type}`, {
        remedy: `To change it, use \`tiebreak decisions amend ${entry.id}\`.`,
      });
    }
    if (!force) requireStanding(log, entry);
    const rule = fields.rule ?? (entry.rule?.trim() ? entry.rule : entry.title);
    if (!rule) throw new TiebreakError(`${entry.id} has no text to make a rule of`, { remedy: 'Give it with --rule.' });
    return { ...confirmed(entry, by), type: 'rule', rule, enforcement, check: checkOf(fields, entry.check) };
  });
  return afterChange(project, changed);
}

function requireStanding(log: Log, entry: Entry): void {
  const remedy = 'Use --force to promote it all the same.';
  if (entry.outcome?.result === 'reversed') throw new TiebreakError(`${entry.id} was reversed`, { remedy });
  const status = statusOf(log, entry);
  if (status !== 'active' && status !== 'proposed') {
    throw new TiebreakError(`${entry.id} is ${status}, so the rule would not bind`, { remedy });
  }
}
