import { type Finding, NO_EVIDENCE, type Proof, type Snapshot, type Work } from '../../../workspace/index.js';
import type { StepContext } from '../context.js';
import { checkSnapshot } from './check-work.js';

/** Judges one commit of an issue's work. `_earlier` is its proof from before the target was merged in. */
export async function judgeWork(step: StepContext, work: Work, snapshot: Snapshot, _earlier?: Proof): Promise<Proof> {
  const result = await checkSnapshot(step, work, snapshot);
  const findings: Finding[] = result.ok
    ? []
    : [{ kind: 'command', detail: result.reason, repair: result.feedback, blocks: 'refuse' }];
  return { base: work.base, commit: snapshot.commit, tree: snapshot.tree, evidence: NO_EVIDENCE, findings };
}
