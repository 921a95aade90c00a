import type { Fault } from '../../decisions/index.js';
import type { Project } from '../../project/project.js';
import { revisionTree, type Snapshot } from '../snapshot.js';
import type { Baseline } from './compare-logs.js';

/**
 * A plain `git revert` of an issue's commit undoes what that did to its decisions. They are not lost: the next run
 * restores them, and the issue waits until they are committed again. So it is a warning, unless an entry is a rule.
 */
export async function excuseReverted(
  project: Project,
  snapshot: Snapshot,
  baselines: readonly Baseline[],
  faults: readonly Fault[],
): Promise<readonly Fault[]> {
  if (!faults.some(isLoss)) return faults;
  // This runs at every commit, so these are loaded only now.
  const { listLanded } = await import('../../issues/index.js');
  const { listChangedFiles } = await import('../../platform/git/log.js');
  const earlier = baselines.flatMap(({ state }) => state.log.entries);
  const isDecision = (id: string): boolean => earlier.every((entry) => entry.id !== id || entry.type === 'decision');
  const issueByPath = new Map<string, string>();
  for (const { id, commit, revertedBy, isRejected } of (await listLanded(project)).values()) {
    if (!revertedBy || isRejected) continue;
    const [changed = []] = await listChangedFiles(project.root, [commit]);
    const paths = changed.filter((path) => faults.some((fault) => fault.path === path));
    const [before, now] = await Promise.all([revisionTree(project, `${commit}^`).read(paths), snapshot.read(paths)]);
    // Any other change to the file is not the revert's doing.
    for (const path of paths) if (before.get(path)?.toString() === now.get(path)?.toString()) issueByPath.set(path, id);
  }
  return faults.map((fault) => {
    const id = issueByPath.get(fault.path ?? '');
    if (!id || !isLoss(fault) || !fault.entries.every(isDecision)) return fault;
    const remedy = `The revert of ${id} did that. \`tiebreak reject ${id} --reason "why"\` commits it again.`;
    return { ...fault, level: 'warning', remedy };
  });
}

function isLoss({ kind }: Fault): boolean {
  return kind === 'removed' || kind === 'history';
}
