import { TiebreakError, UsageError } from '../../base/errors.js';
import type { Fault, Log } from '../../decisions/index.js';
import { ARCHITECTURE_DIR } from '../../decisions/index.js';
import { tryGit } from '../../platform/git/run.js';
import type { Project } from '../../project/project.js';
import { readLogState } from '../log-state.js';
import { type Snapshot, stagedTree, workingTree } from '../snapshot.js';
import { parentBaselines, revisionBaseline } from './baselines.js';
import { excuseReverted } from './reverted.js';
import { verifyLog } from './verify-log.js';

export interface VerifyInput {
  /** Judges the index and not the working tree, and compares it with the coming commit's parents. */
  readonly staged?: boolean;
  /** A revision whose entries must all be there still, with every change on record. */
  readonly against?: string;
}

export interface VerifyReport {
  readonly ok: boolean;
  /** How many entries could be read. */
  readonly entries: number;
  readonly errors: readonly Fault[];
  readonly warnings: readonly Fault[];
}

/** Checks the log and the architecture records strictly. It reads the config from what it judges, so `project.config` plays no part. */
export async function verify(project: Project, { staged, against }: VerifyInput = {}): Promise<VerifyReport> {
  try {
    const snapshot = staged ? stagedTree(project) : workingTree(project);
    const state = await readLogState(project, snapshot);
    const baselines = [
      ...(against === undefined ? [] : [await revisionBaseline(project, against, state)]),
      ...(staged ? await parentBaselines(project, state) : []),
    ];
    const faults = await excuseReverted(project, snapshot, baselines, await verifyLog(state, baselines));
    if (against !== undefined && faults.some(({ kind, level }) => kind === 'removed' && level === 'error'))
      await warnIfAhead(project, against);
    return buildReport(state.log.entries.length, [
      ...faults,
      ...(await architectureFaults(project, snapshot, state.log)),
    ]);
  } catch (error) {
    if (!(error instanceof TiebreakError) || error instanceof UsageError || !error.diagnostic.path) throw error;
    return buildReport(0, [{ level: 'error', kind: 'unreadable', ...error.diagnostic, entries: [] }]);
  }
}

/** Loads the checks only where there is something to check, since this runs at every commit. */
async function architectureFaults(project: Project, snapshot: Snapshot, log: Log): Promise<Fault[]> {
  const hasDeltas = log.entries.some(({ options }) => options?.some(({ delta }) => delta));
  if (!hasDeltas && (await snapshot.list(ARCHITECTURE_DIR)).length === 0) return [];
  return (await import('./architecture.js')).verifyArchitecture(project, snapshot, log);
}

function buildReport(entries: number, faults: readonly Fault[]): VerifyReport {
  const errors = faults.filter(({ level }) => level === 'error');
  return { ok: errors.length === 0, entries, errors, warnings: faults.filter(({ level }) => level === 'warning') };
}

/** To a branch that is only behind, the entries added since look removed. */
async function warnIfAhead(project: Project, revision: string): Promise<void> {
  const { exitCode } = await tryGit(['merge-base', '--is-ancestor', revision, 'HEAD'], {
    cwd: project.git?.top ?? project.root,
  });
  if (exitCode !== 1) return;
  project.warn({
    message: `${revision} has commits that HEAD lacks, and their entries count as removed`,
    remedy: `To judge this branch alone, compare with the commit that \`git merge-base ${revision} HEAD\` prints.`,
  });
}
