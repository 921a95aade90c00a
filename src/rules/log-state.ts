import type { Diagnostic } from '../base/diagnostics.js';
import { LIMITS } from '../base/limits.js';
import type { Log } from '../decisions/index.js';
import { isFragmentName, type LogFile, type LogFiles, logPaths, parseLog, readLogFiles } from '../decisions/index.js';
import type { Cache } from '../platform/cache.js';
import { CONFIG_PATHS, type Config, loadConfig } from '../project/config.js';
import type { Project } from '../project/project.js';
import type { Snapshot } from './snapshot.js';

/** A snapshot's log, with what it was read from. */
export interface LogState {
  readonly snapshot: Snapshot;
  readonly config: Config;
  readonly files: LogFiles;
  readonly log: Log;
}

/** The settings that a snapshot holds. A broken config throws. */
export async function readSnapshotConfig(project: Project, snapshot: Snapshot): Promise<Config> {
  if (snapshot.kind === 'disk') return loadConfig(project.root, project.cache);
  return loadConfig(await snapshot.read(CONFIG_PATHS), sideCache(project.cache, snapshot.kind));
}

/** Reads the log where the snapshot's own config puts it, unless another config is given. */
export async function readLogState(project: Project, snapshot: Snapshot, given?: Config): Promise<LogState> {
  const config = given ?? (await readSnapshotConfig(project, snapshot));
  const configured = { ...project, config };
  const onDisk = snapshot.kind === 'disk';
  const files = onDisk ? readLogFiles(configured) : await filesInGit(configured, snapshot);
  const log = await parseLog(files, onDisk ? project.cache : sideCache(project.cache, snapshot.kind));
  return { snapshot, config, files, log };
}

/** The log that a snapshot holds, at the place that the snapshot's own config gives. */
export async function readSnapshotLog(project: Project, snapshot: Snapshot): Promise<Log> {
  return (await readLogState(project, snapshot)).log;
}

/** Reads what the working tree's log has cached, but writes beside it, so that neither evicts the other. */
export function sideCache(cache: Cache, side: string): Cache {
  return {
    read: <T>(name: string, key: string) => cache.read<T>(name, key) ?? cache.read<T>(`${side}-${name}`, key),
    write: (name, key, value) => cache.write(`${side}-${name}`, key, value),
  };
}

async function filesInGit(project: Project, snapshot: Snapshot): Promise<LogFiles> {
  const { flat, fragments } = logPaths(project);
  const names = (await snapshot.list(fragments)).filter(isFragmentName);
  const paths = [flat, ...names.map((name) => `${fragments}/${name}`)];
  const faults: Diagnostic[] = (await snapshot.unmerged([...CONFIG_PATHS, ...paths])).map((path) => ({
    path,
    message: 'the file is unmerged',
    remedy: 'Resolve the conflict, then `git add` it.',
  }));
  const files: LogFile[] = [];
  for (const [path, bytes] of await snapshot.read(paths)) {
    const limit = path === flat ? LIMITS.flatLogBytes : LIMITS.fragmentBytes;
    if (bytes.length <= limit) files.push({ path, bytes });
    else faults.push({ path, message: `the file has ${bytes.length} bytes, over the limit of ${limit}` });
  }
  return {
    flat: files.find(({ path }) => path === flat),
    fragments: files.filter(({ path }) => path !== flat),
    faults,
  };
}
