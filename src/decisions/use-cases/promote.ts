import { type NameField, TiebreakError } from '../../base/errors.js';
import { field, type Input } from '../../base/input.js';
import { requirePerson } from '../../project/person.js';
import type { Project } from '../../project/project.js';
import { changeEntry, requireSeen } from '../change-entry.js';
import { ENFORCEMENTS, type Entry } from '../entry.js';
import type { Log } from '../log.js';
import { getStatus } from '../status.js';
import { afterChange, type ChangeReport } from './after-change.js';
import { vetChange } from './amend.js';
import { CHECK_FIELDS, ENTRY_AND_REASON, type Seen } from './fields.js';
import { confirmed } from './lifecycle.js';
import { buildCheck, refuseBlanks, type VetRule } from './new-entry.js';

export const PROMOTE_INPUT = {
  ...ENTRY_AND_REASON,
  enforcement: field.oneOf(ENFORCEMENTS, 'required by default', { takes: 'level' }),
  rule: field.text("the rule's words (default: made from the decision)"),
  ...CHECK_FIELDS,
  paths: field.list('where the check applies', { takes: 'globs' }),
  force: field.boolean('promote even a decision that was reversed or no longer binds'),
};
export type PromoteInput = Input<typeof PROMOTE_INPUT> & Seen;

/** Turns a decision into a rule with the same id and every key that it had. Whoever promotes it also confirms it. */
export async function promoteDecision(project: Project, input: PromoteInput, vet?: VetRule): Promise<ChangeReport> {
  const { id, force, reason, seen, enforcement = 'required', ...fields } = input;
  const by = await requirePerson(project, 'promote a decision');
  refuseBlanks(fields);
  const promote = (entry: Entry, log: Log): Entry => {
    requireSeen(entry, seen);
    if (entry.type !== 'decision') {
      throw new TiebreakError(`${entry.id} is not a decision: its type is ${entry.type}`, {
        remedy: `To change it, use \`tiebreak decisions amend ${entry.id}\`.`,
      });
    }
    if (!force) requireStanding(log, entry);
    const rule = fields.rule ?? (entry.rule?.trim() ? entry.rule : entry.title);
    if (!rule)
      throw new TiebreakError(`${entry.id} has no text to make a rule of`, {
        remedy: (name) => `Give it with ${name('rule')}.`,
      });
    return { ...confirmed(entry, by), type: 'rule', rule, enforcement, check: buildCheck(fields, entry.check) };
  };
  const vetted = await vetChange(project, id, promote, vet);
  return afterChange(project, await changeEntry(project, id, { action: 'promote', by, note: reason }, vetted));
}

function requireStanding(log: Log, entry: Entry): void {
  const remedy = (name: NameField): string => `Use ${name('force')} to promote it all the same.`;
  if (entry.outcome?.result === 'reversed') throw new TiebreakError(`${entry.id} was reversed`, { remedy });
  const status = getStatus(log, entry);
  if (status !== 'active' && status !== 'proposed') {
    throw new TiebreakError(`${entry.id} is ${status}, so the rule would not bind`, { remedy });
  }
}
