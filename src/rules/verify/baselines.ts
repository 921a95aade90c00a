import { join } from 'node:path';
import { TiebreakError, UsageError } from '../../base/errors.js';
import { LIMITS } from '../../base/limits.js';
import { readBytes } from '../../platform/files.js';
import { tryGit } from '../../platform/git/run.js';
import type { Project } from '../../project/project.js';
import { type LogState, readLogState, readSnapshotConfig } from '../log-state.js';
import { revisionTree, type Snapshot } from '../snapshot.js';
import type { Baseline } from './compare-logs.js';

/** A trusted revision: every change since must be on record, whatever the config says. */
export async function revisionBaseline(project: Project, revision: string, later: LogState): Promise<Baseline> {
  const state = await earlierState(project, revisionTree(project, revision), later);
  return { state, sealed: 'error', unsealed: 'error' };
}

/**
 * The parents of the commit that is being made. Without `append_only` the log may be shared with little-loops, whose
 * own commands change entries and record nothing, so only a removal blocks.
 */
export async function parentBaselines(project: Project, staged: LogState): Promise<Baseline[]> {
  const stateAt = (revision: string, label = revision): Promise<LogState> =>
    earlierState(project, { ...revisionTree(project, revision), label }, staged);
  const head = await stateAt('HEAD');
  // A commit cannot excuse its own edits by turning the setting off.
  const levels = [staged, head].some(({ config }) => config.decisions.append_only)
    ? ({ sealed: 'error', unsealed: 'error' } as const)
    : ({ sealed: 'warning', unsealed: 'allowed' } as const);
  const baselines: Baseline[] = [{ state: head, ...levels }];
  for (const commit of commitsBeingMerged(project)) {
    const state = await stateAt(commit, 'the branch being merged');
    const fork = await forkPoint(project, commit);
    const common = new Set(fork ? (await stateAt(fork)).log.entries.map((entry) => JSON.stringify(entry)) : []);
    // Only that branch's own work is at stake. What became of the rest on this one has been judged before.
    const entries = state.log.entries.filter((entry) => !common.has(JSON.stringify(entry)));
    baselines.push({ state, entries, ...levels });
  }
  return baselines;
}

/** Where the earlier config is broken or leads to no log, as when it was never committed, the later one is tried. */
async function earlierState(project: Project, snapshot: Snapshot, later: LogState): Promise<LogState> {
  const config = await readSnapshotConfig(project, snapshot).catch((error: unknown) => {
    if (error instanceof TiebreakError && !(error instanceof UsageError)) return undefined;
    throw error;
  });
  const own = config && (await readLogState(project, snapshot, config));
  if (own && (own.files.flat || own.files.fragments.length > 0)) return own;
  return readLogState(project, snapshot, later.config);
}

function commitsBeingMerged({ git }: Project): string[] {
  const heads = git && readBytes(join(git.gitDir, 'MERGE_HEAD'), { maxBytes: LIMITS.configBytes });
  return heads?.toString().match(/^[\da-f]{40,64}/gm) ?? [];
}

async function forkPoint({ git, root }: Project, commit: string): Promise<string> {
  return (await tryGit(['merge-base', 'HEAD', commit], { cwd: git?.top ?? root })).stdout.toString().trim();
}
