import { LIMITS } from '../../base/limits.js';
import type { Log } from '../../decisions/index.js';
import type { Host } from '../../hosts/index.js';
import type { Project } from '../../project/project.js';
import type { Gated } from '../evidence/gate.js';
import { structureCandidates } from '../structure/structure.js';
import { roomIn } from './cap.js';
import type { Watcher } from './harvest.js';
import { matchEntries } from './match.js';

interface Worded {
  /** Without those that the model refused, in the same order. */
  readonly findings: readonly Gated[];
  /** New findings that the model has not seen. They wait for a later run. */
  readonly unasked: ReadonlySet<Gated>;
  readonly dropped: number;
  /** False when there is room left that another run could fill. */
  readonly isComplete: boolean;
  readonly failure?: string;
}

/** Has a model word only as many new findings as the cap lets in. One that it refuses gives its place to the next. */
export async function structureNew(
  project: Project,
  log: Log,
  findings: readonly Gated[],
  { host, limit, signal, onProgress }: Watcher & { host: Host; limit: number },
): Promise<Worded> {
  if (host.kind === 'builtin') return { findings, unasked: new Set(), dropped: 0, isComplete: true };
  const matches = matchEntries(findings, log.entries);
  const unasked = new Set(findings.filter((finding) => finding.source !== 'adr' && !matches.has(finding)));
  const outcomes = new Map<Gated, Gated[]>();
  const total = Math.min(roomIn(log, limit), unasked.size);
  let [kept, asked] = [0, 0];
  let failure: string | undefined;
  while (kept < total && unasked.size > 0 && asked < LIMITS.structuredCandidates && failure === undefined) {
    const batch = [...unasked].slice(0, Math.min(total - kept, LIMITS.structuredCandidates - asked));
    const result = await structureCandidates(project, host, batch, {
      signal,
      onProgress: (done) => onProgress?.({ stage: 'proposals', done: kept + done, total }),
    });
    const worded = result.kept.values();
    for (const finding of batch.filter((one) => !result.waiting.includes(one))) {
      const isDropped = result.dropped.some(({ candidate }) => candidate === finding);
      outcomes.set(finding, isDropped ? [] : [worded.next().value ?? finding]);
      unasked.delete(finding);
    }
    kept += result.kept.length;
    asked += result.asked;
    failure = result.failure?.message;
  }
  return {
    findings: findings.flatMap((finding) => outcomes.get(finding) ?? finding),
    unasked,
    dropped: outcomes.size - kept,
    isComplete: kept === total || unasked.size === 0,
    failure,
  };
}
