import type { Fault } from '../../decisions/index.js';
import { listLanded } from '../../issues/index.js';
import { listChangedFiles } from '../../platform/git/log.js';
import type { Project } from '../../project/project.js';

/**
 * A plain `git revert` of an issue's commit deletes the decisions that came with it. They are not lost: the next run
 * restores them, and the issue waits until they are committed again. So it is a warning, unless an entry is a rule.
 */
export async function excuseReverted(
  project: Project,
  faults: readonly Fault[],
  isDecision: (id: string) => boolean,
): Promise<Fault[]> {
  const reverts = [...(await listLanded(project)).values()].filter((one) => one.revertedBy && !one.isRejected);
  const files = await listChangedFiles(
    project.root,
    reverts.map(({ commit }) => commit),
  );
  return faults.map((fault) => {
    const revert = reverts.find((_, index) => files[index]?.includes(fault.path ?? ''));
    if (!revert || fault.kind !== 'removed' || !fault.entries.every(isDecision)) return fault;
    const remedy = `It went with the revert of ${revert.id}. \`tiebreak reject ${revert.id} --reason "why"\` commits it again.`;
    return { ...fault, level: 'warning', remedy };
  });
}
