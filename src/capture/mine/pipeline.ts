import { LIMITS } from '../../base/limits.js';
import {
  type Entry,
  fragmentBytes,
  getStatus,
  type Log,
  readSoundLog,
  storeOneOfMany,
  withLogLock,
} from '../../decisions/index.js';
import { hostLabel, selectHost, usageOf } from '../../hosts/index.js';
import type { Project } from '../../project/project.js';
import { writeProjectFile } from '../../project/write-file.js';
import type { SourceName } from '../candidate.js';
import { STRUCTURE_STEP } from '../structure/ask-model.js';
import { scanTranscripts } from '../transcripts/scan.js';
import { waitingIn } from './cap.js';
import { type Extractor, NO_ARCHITECTURE } from './extractor.js';
import { findingsOf } from './findings.js';
import { type Harvest, pause, type Watcher } from './harvest.js';
import type { Ends } from './history.js';
import { targetsFirst } from './link-drafts.js';
import { type Plan, planMining } from './plan.js';
import type { MinedEntry, MineReport, SourceReport } from './report.js';
import { scanCommits } from './scan-commits.js';
import { scanFiles } from './scan-files.js';
import { type Sources, sourcesOf } from './sources.js';
import { structureNew } from './structure-new.js';
import type { WorkingTree } from './tree.js';

export interface Mining extends Watcher {
  readonly tree: WorkingTree;
  readonly ends: Ends | undefined;
  /** The sources that are on. */
  readonly names: readonly SourceName[];
  readonly limit: number;
  readonly dryRun: boolean;
  readonly host?: string;
  readonly transcriptsDir?: string;
  readonly sources?: Sources;
  readonly extractorFor?: (stamps: ReadonlyMap<string, string>) => Extractor;
  /** Called when another run would have nothing to do, while the log is still locked. */
  readonly onSettled?: (report: MineReport) => void;
}

/** Scan, gate, merge, structure, plan, write. Only the last two hold the log lock. */
export async function runPipeline(project: Project, mining: Mining): Promise<MineReport> {
  const { names, limit, dryRun, sources = sourcesOf(project) } = mining;
  // A log that cannot be read is refused before the work, not after it.
  const earlier = await readSoundLog(project);
  const host = await selectHost(project, { host: mining.host });
  const isOn = ({ name }: { name: SourceName }): boolean => names.includes(name);
  const stamps = mining.tree.stamps();
  // Git reads history while this process reads files.
  const [commits, files] = await Promise.all([
    scanCommits(project, mining.ends, sources.commits.filter(isOn), mining),
    scanFiles(project, stamps, sources.files.filter(isOn), mining),
  ]);
  const harvests = [...files.harvests, ...commits.harvests];
  if (names.includes('session')) harvests.push(await scanTranscripts(project, mining));
  for (const { source, failures } of harvests) {
    for (const failure of failures) project.warn({ ...failure, message: `${source} failed: ${failure.message}` });
  }
  warnOfLargeFiles(project, files.tooLarge);
  const gated = findingsOf(harvests.flatMap(({ candidates }) => candidates));
  const { findings, unasked, ...worded } = await structureNew(project, earlier, gated.findings, { ...mining, host });
  const options = { limit, unasked, paths: [...stamps.keys()] };
  const extractor = mining.extractorFor?.(stamps);
  if (extractor && host.kind === 'model' && worded.failure === undefined) {
    // The plan that counts is made under the lock, and gives the warnings.
    const { entries } = await planMining({ ...project, warn: () => undefined }, earlier, findings, options);
    const { isComplete, failure } = await extractor.ask(host, entries, mining);
    Object.assign(worded, { failure, isComplete: isComplete && worded.isComplete });
  }

  const store = async (): Promise<MineReport> => {
    const log = await readSoundLog(project);
    const plan = await planMining(project, log, findings, { ...options, extractor });
    const report: MineReport = {
      ok: worded.failure === undefined && harvests.every(({ failures }) => failures.length === 0),
      dry_run: dryRun,
      sources: [...sources.files, ...sources.commits, ...[{ name: 'session' } as const].filter(isOn)].map(({ name }) =>
        sourceReport(name, harvests, plan),
      ),
      added: plan.added.map(({ entry }) => summaryOf(plan, entry)),
      updated: plan.updated.map(({ entry }) => ({
        ...summaryOf(plan, entry),
        keys: Object.keys(entry.history?.at(-1)?.old ?? {}),
      })),
      dropped: gated.dropped + worded.dropped,
      deferred: plan.deferred,
      waiting: waitingIn(plan).length,
      architecture: plan.extraction?.report ?? NO_ARCHITECTURE,
      ...{ host: hostLabel(host, STRUCTURE_STEP), host_failure: worded.failure ?? null, usage: usageOf(host) },
      read: { files: files.read, commits: commits.read },
    };
    if (dryRun) return report;
    // The records come first, since deltas name them.
    await plan.extraction?.write();
    await writePlan(project, log, plan, mining);
    // A failure may pass with no change that git sees, as when a file's mode is mended.
    if (report.ok && worded.isComplete) mining.onSettled?.(report);
    return report;
  };
  return dryRun ? store() : withLogLock(project, store);
}

function warnOfLargeFiles(project: Project, [path, ...others]: readonly string[]): void {
  if (path === undefined) return;
  const more = others.length > 0 ? `, like ${others.length} more` : '';
  project.warn({ path, message: `not mined, as it is over the limit of ${LIMITS.minedFileBytes} bytes${more}` });
}

function sourceReport(source: SourceName, harvests: readonly Harvest[], plan: Plan): SourceReport {
  const harvest = harvests.find((one) => one.source === source);
  if (!harvest) return { source, state: 'off', found: 0, added: 0, failures: [] };
  const { candidates, failures } = harvest;
  const state = failures.length > 0 ? 'failed' : candidates.length > 0 ? 'ok' : 'empty';
  const added = plan.added.filter(({ entry }) => entry.source === source).length;
  return { source, state, found: candidates.length, added, failures };
}

function summaryOf(plan: Plan, entry: Entry): MinedEntry {
  const { id, title = '', source = '', confidence = 0 } = entry;
  return { id, title, status: getStatus(plan, entry), source, confidence };
}

/** The log is valid after each single write. The caller holds the log lock, and made the plan from `log` under it. */
async function writePlan(project: Project, log: Log, { added, updated }: Plan, watcher: Watcher): Promise<void> {
  const writes = targetsFirst([...updated, ...added]);
  let current = log;
  for (const [done, write] of writes.entries()) {
    await pause(watcher, { stage: 'entries', done, total: writes.length });
    const { entry } = write;
    if (write.path !== undefined) {
      writeProjectFile(project, write.path, fragmentBytes(entry));
      continue;
    }
    current = await storeOneOfMany(project, current, entry);
  }
}
