import { TiebreakError } from '../../../base/errors.js';
import { isFolder } from '../../../platform/files.js';
import { openWork, readWork, saveWork, withContainedBase, worktreeGit } from '../../../workspace/index.js';
import type { IssueEvent } from '../../machine-types.js';
import type { StepContext } from '../context.js';
import { checkWork } from './check-work.js';

/** The machine's verify step. The work's record keeps the outcome: feedback for a repair, or the tree that may land. */
export async function verifyWork(
  step: StepContext,
  id: string,
): Promise<Extract<IssueEvent, { type: 'PROVEN' | 'REJECTED' }>> {
  const { project } = step;
  const known = readWork(project, id);
  if (!known) throw new TiebreakError(`${id} has no work to check`, { remedy: 'Run the issue again.' });
  const opened = isFolder(known.path) ? known : await openWork(step, id);
  // What an agent has merged in from the target is not its own change.
  const work = await withContainedBase(worktreeGit(project, opened), opened);
  const result = await checkWork(step, work);
  const outcome = result.ok ? { proven: result.tree, feedback: '' } : { proven: undefined, feedback: result.feedback };
  saveWork(project, { ...work, ...outcome });
  return result.ok ? { type: 'PROVEN' } : { type: 'REJECTED', tree: result.tree, reason: result.reason };
}
