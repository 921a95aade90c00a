import { join } from 'node:path';
import type { Diagnostic } from '../../base/diagnostics.js';
import { UsageError } from '../../base/errors.js';
import { sha256OfParts } from '../../base/hash.js';
import { readLogFiles } from '../../decisions/index.js';
import { listFolder, listNames } from '../../platform/files.js';
import { fs } from '../../platform/fs.js';
import type { Project } from '../../project/project.js';
import { SOURCE_RANKS, type SourceName } from '../candidate.js';
import { readEnds, workingTree } from './inputs.js';
import { asRerun, type MineReport } from './report.js';
import type { Watcher } from './source-result.js';
import type { Sources } from './sources.js';

export type { MineReport };

export interface MineInput extends Watcher {
  /** Only these sources, whatever the config says. */
  readonly source?: readonly string[];
  /** How many mined proposals may wait for review; `decisions.max_proposals` by default. */
  readonly limit?: number;
  /** The host that words new proposals. A dry run asks it too. */
  readonly host?: string;
  readonly dryRun?: boolean;
  /** Also reads this project's coding-agent transcripts. */
  readonly transcripts?: boolean;
  /** Reads them from this folder, and not from the agents' own. */
  readonly transcriptsDir?: string;
}

interface Remembered {
  readonly report: MineReport;
  readonly warnings: readonly Diagnostic[];
  /** The architecture records as that run left them. */
  readonly records: string;
}

/** Fills the log from the repository's files and commits. `sources` replaces the built-in readers. */
export async function mineDecisions(project: Project, input: MineInput = {}, sources?: Sources): Promise<MineReport> {
  const { limit = project.config.decisions.max_proposals, dryRun = false, host, signal, onProgress } = input;
  const names = withTranscripts(project, sourcesOn(project, input.source), input);
  const [tree, ends] = await Promise.all([workingTree(project), readEnds(project)]);
  const inputs = JSON.stringify([tree.fingerprint, ends, names, limit, host, project.env.LL_HOST_CLI, project.config]);
  // Transcripts grow with no change that git sees.
  const known = names.includes('session') ? undefined : resultIfUnchanged<Remembered>(project, inputs);
  if (known && known.records === recordsStamp(project)) {
    for (const warning of known.warnings) project.warn(warning);
    return { ...known.report, dry_run: dryRun };
  }

  const warnings: Diagnostic[] = [];
  const warn = (warning: Diagnostic): void => {
    warnings.push(warning);
    project.warn(warning);
  };
  const onSettled = (report: MineReport): void =>
    keepResult(project, inputs, {
      report: asRerun(report),
      warnings,
      records: recordsStamp(project),
    } satisfies Remembered);
  const { runPipeline } = await import('./pipeline.js');
  const { createExtractor } = await import('../architecture/mine-architecture.js');
  const readsDocuments = names.includes('adr') || names.includes('markdown');
  const readsAll = names.includes('markdown') || project.config.decisions.sources.markdown;
  return runPipeline(
    { ...project, warn },
    {
      tree,
      ends,
      names,
      limit,
      dryRun,
      sources,
      signal,
      onProgress,
      host,
      onSettled,
      extractorFor: readsDocuments ? (stamps) => createExtractor({ ...project, warn }, stamps, readsAll) : undefined,
      transcriptsDir: input.transcriptsDir,
    },
  );
}

/** Transcripts are private, so the config alone never turns them on. */
function withTranscripts({ config }: Project, names: readonly SourceName[], input: MineInput): SourceName[] {
  if (input.source && names.includes('session')) return [...names];
  const others = names.filter((name) => name !== 'session');
  if (!input.transcripts && input.transcriptsDir === undefined) return others;
  if (config.decisions.sources.session) return [...others, 'session'];
  throw new UsageError('transcripts are switched off by decisions.sources.session', {
    remedy: 'Set it to true, or give --source session.',
  });
}

function sourcesOn({ config }: Project, asked: readonly string[] | undefined): SourceName[] {
  const all = Object.keys(SOURCE_RANKS) as SourceName[];
  if (!asked) return all.filter((name) => config.decisions.sources[name]);
  const wanted = asked.map((name) => name.toLowerCase().replaceAll('-', '_'));
  const unknown = wanted.length === 0 ? '' : wanted.find((name) => !Object.hasOwn(SOURCE_RANKS, name));
  if (unknown !== undefined) {
    throw new UsageError(`there is no source ${JSON.stringify(unknown)}`, { remedy: `Choose from ${all.join(', ')}.` });
  }
  return all.filter((name) => wanted.includes(name));
}

/** Differs whenever an architecture record does. It opens none. */
function recordsStamp({ root }: Project): string {
  const base = join(root, '.ll/architecture');
  const folders = listFolder(base, '.ll/architecture').filter((entry) => entry.isDirectory());
  const stamps = folders.flatMap(({ name: folder }) =>
    listNames(join(base, folder)).map((name) => {
      const stats = fs.statSync(join(base, folder, name), { throwIfNoEntry: false });
      return `${folder}/${name}:${stats?.size}:${stats?.ctimeMs}`;
    }),
  );
  return sha256OfParts(stamps.sort());
}

/** The result of the last run, if neither its inputs nor the log have changed since. It spares loading any parser. */
function resultIfUnchanged<T>(project: Project, inputs: string): T | undefined {
  const known = project.cache.read<{ log: string; result: T }>('mine-result', inputs);
  return known && known.log === logHash(project) ? known.result : undefined;
}

/** The caller holds the log lock, so that the log is the one that `result` speaks of. */
function keepResult(project: Project, inputs: string, result: unknown): void {
  project.cache.write('mine-result', inputs, { log: logHash(project), result });
}

function logHash(project: Project): string {
  const { flat, fragments, faults } = readLogFiles(project);
  const files = flat ? [flat, ...fragments] : fragments;
  return sha256OfParts([JSON.stringify(faults), ...files.flatMap(({ path, bytes }) => [path, bytes])]);
}
