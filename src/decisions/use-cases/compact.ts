import type { Project } from '../../project/project.js';
import { applyCompaction, type CompactionPlan, type KeptFragment, planCompaction } from '../compact.js';
import { logPaths } from '../log-files.js';
import { changedMeanwhile, withLogLock } from '../write-log.js';

const ATTEMPTS = 3;

export interface CompactReport {
  /** The flat file. */
  readonly path: string;
  readonly dry_run: boolean;
  readonly changed: boolean;
  /** How many entries the flat file holds afterwards. */
  readonly entries: number;
  readonly folded: readonly { readonly id: string; readonly path: string }[];
  readonly kept: readonly KeptFragment[];
  /** The files whose git conflict markers were resolved. */
  readonly resolved: readonly string[];
}

/** Folds the fragments into the flat file. The log reads the same before, during and after. */
export async function compactLog(project: Project, { dryRun }: { dryRun?: boolean } = {}): Promise<CompactReport> {
  if (dryRun) return { ...toReport(project, await planCompaction(project), []), dry_run: true };
  return withLogLock(project, async () => {
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      const plan = await planCompaction(project);
      const kept = applyCompaction(project, plan);
      if (kept) return toReport(project, plan, kept);
    }
    throw changedMeanwhile(logPaths(project).flat);
  });
}

function toReport(project: Project, plan: CompactionPlan, kept: readonly KeptFragment[]): CompactReport {
  const stayed = new Set(kept.map(({ path }) => path));
  return {
    path: logPaths(project).flat,
    dry_run: false,
    changed: plan.flat !== undefined || plan.fragments.length > stayed.size,
    entries: plan.entries,
    folded: plan.folded.filter(({ path }) => !stayed.has(path)).map(({ entry, path }) => ({ id: entry.id, path })),
    kept: [...plan.kept, ...kept],
    resolved: plan.resolved,
  };
}
