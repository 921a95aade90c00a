import { resolve } from 'node:path';
import type { Diagnostic } from '../../base/diagnostics.js';
import { TiebreakError, UsageError } from '../../base/errors.js';
import {
  derivedName,
  type Entry,
  fragmentBytes,
  keepingRulesSynced,
  type ListedEntry,
  listed,
  logPaths,
  pathInProject,
  REFS_FOLDER,
  readSoundArchitecture,
  readSoundLog,
  storeOneOfMany,
  withLogLock,
} from '../../decisions/index.js';
import { fs } from '../../platform/fs.js';
import type { Project } from '../../project/project.js';
import { writeProjectFile } from '../../project/write-file.js';
import { importArchitecture, type RecordCounts, withSoundDeltas } from './architecture.js';
import { readCompozy } from './compozy/read.js';
import { readDecisionHistory } from './decision-history/read.js';
import { findLogs, HOMES } from './detect.js';
import { realPath } from './files.js';
import { type ImportPlan, planImport } from './plan.js';
import { type ForeignLog, IMPORT_FORMATS, type ImportFormat, type Reading } from './record.js';
import { readRepowise } from './repowise.js';
import { readSwitchplinth } from './switchplinth/read.js';

export { IMPORT_FORMATS };

interface ImportInput {
  /** A repository, a log's folder or one of its files. A relative path counts from the root, which is the default. */
  readonly path?: string;
  readonly format?: ImportFormat;
  readonly prefix?: string;
  readonly dryRun?: boolean;
}

export interface ImportReport {
  readonly dry_run: boolean;
  readonly logs: readonly LogCounts[];
  readonly added: readonly ListedEntry[];
  readonly updated: readonly ListedEntry[];
  readonly unchanged: readonly string[];
  readonly kept: ImportPlan['kept'];
  readonly skipped: readonly (Diagnostic & { readonly id?: string })[];
  readonly warnings: readonly Diagnostic[];
}

interface LogCounts extends Record<'added' | 'updated' | 'unchanged' | 'skipped', number> {
  readonly format: ImportFormat;
  readonly path: string;
  /** Of a log that also describes the architecture. */
  readonly architecture?: RecordCounts;
}

interface Imported {
  readonly log: ForeignLog;
  readonly plan: ImportPlan;
  readonly records?: Awaited<ReturnType<typeof importArchitecture>>;
}

const READERS: Readonly<Record<ImportFormat, (log: ForeignLog) => Reading>> = {
  'decision-history': readDecisionHistory,
  compozy: readCompozy,
  switchplinth: (log) => withSoundDeltas(readSwitchplinth(log)),
  repowise: readRepowise,
};

/** Brings other tools' decisions into the log, and follows what has changed in them since the last import. */
export async function importDecisions(project: Project, input: ImportInput = {}): Promise<ImportReport> {
  const { prefix = '', dryRun = false } = input;
  if (!/^([a-z\d][\w.-]*)?$/i.test(prefix)) {
    throw new UsageError(`the prefix ${JSON.stringify(prefix)} cannot start an id`, {
      remedy: 'Use letters, digits and . _ -, such as web-.',
    });
  }
  const sources = logsAt(project, input).map((log) => ({ log, reading: READERS[log.format](log) }));
  const run = async (): Promise<ImportReport> => {
    let { entries } = await readSoundLog(project);
    if (sources.some(({ log }) => hasArchitecture(log))) await readSoundArchitecture(project);
    const done: Imported[] = [];
    for (const { log, reading } of sources) {
      const folder = log.name(log.folder);
      const from = resolve(project.root, folder) === log.folder && !log.file ? folder : undefined;
      const plan = planImport(entries, reading, { format: log.format, from, prefix });
      if (!dryRun) await applyImport(project, plan);
      const changed = new Map(plan.updated.map(({ before, next }) => [before, next]));
      entries = [...entries.map((entry) => changed.get(entry) ?? entry), ...plan.added];
      const records = hasArchitecture(log)
        ? await importArchitecture(project, log, { prefix, dryRun, entries })
        : undefined;
      done.push({ log, plan, records });
    }
    return reportOf(done, dryRun ? entries : (await readSoundLog(project)).entries, dryRun);
  };
  const report = await (dryRun ? run() : keepingRulesSynced(project, () => withLogLock(project, run)));
  for (const warning of report.warnings) project.warn(warning);
  for (const { id, message, ...place } of report.skipped) {
    project.warn({ ...place, message: `skipped${id ? ` ${id}` : ''}: ${message}` });
  }
  return report;
}

const hasArchitecture = ({ format, file }: ForeignLog): boolean => format === 'switchplinth' && !file;

function logsAt(project: Project, { path, format }: ImportInput): ForeignLog[] {
  const target = resolve(project.root, path ?? '.');
  if (!fs.existsSync(target)) {
    throw new TiebreakError('no such file or folder', { path, remedy: 'Name the repository that holds the log.' });
  }
  const formats = format ? [format] : IMPORT_FORMATS;
  const search = { projectRoot: project.root, formats, descend: path !== undefined };
  const logs = findLogs(realPath(target, path ?? '.'), search);
  if (logs.length > 0) return logs;
  throw new TiebreakError(`found no log to import: looked for ${formats.map((name) => HOMES[name]).join(', ')}`, {
    path,
    remedy: 'Name the folder that holds one. For ADRs, use `tiebreak decisions mine`.',
  });
}

function reportOf(done: Imported[], entries: Entry[], dryRun: boolean): ImportReport {
  const plans = done.map(({ plan }) => plan);
  const byId = new Map(entries.map((entry) => [entry.id, entry]));
  const shown = (entry: Entry): ListedEntry => listed({ entries, stored: [], faults: [] }, byId.get(entry.id) ?? entry);
  return {
    dry_run: dryRun,
    logs: done.map(({ log, plan, records }) => ({
      format: log.format,
      path: log.name(log.file ?? log.folder),
      added: plan.added.length,
      updated: plan.updated.length,
      unchanged: plan.unchanged.length,
      skipped: plan.skipped.length + (records?.skipped.length ?? 0),
      ...(records && { architecture: records.counts }),
    })),
    added: plans.flatMap(({ added }) => added.map(shown)),
    updated: plans.flatMap(({ updated }) => updated.map(({ next }) => shown(next))),
    unchanged: plans.flatMap(({ unchanged }) => unchanged),
    kept: plans.flatMap(({ kept }) => kept),
    skipped: done
      .flatMap(({ plan, records }) => [...plan.skipped, ...(records?.skipped ?? [])])
      .map(({ supersedes: _claimed, ...fault }) => fault),
    warnings: plans.flatMap(({ warnings }) => warnings),
  };
}

/** Writes what is pointed at before what points at it, so the log is valid after every file. Hold the log lock. */
async function applyImport(project: Project, { snapshots, added, updated }: ImportPlan): Promise<void> {
  const write = (path: string, content: string | Buffer): void => writeProjectFile(project, path, content);
  if (snapshots.size > 0) for (const folder of ['.ll', REFS_FOLDER]) pathInProject(project, folder);
  for (const [path, text] of snapshots) if (!fs.existsSync(resolve(project.root, path))) write(path, text);
  for (const entry of added) {
    const name = derivedName(`import:${entry.source}:${entry.id}`);
    write(`${logPaths(project).fragments}/${name}.json`, fragmentBytes(entry));
  }
  if (updated.length === 0) return;
  let log = await readSoundLog(project);
  for (const { next } of updated) log = await storeOneOfMany(project, log, next);
}
