import { type Fault, type LogFile, type LogFiles, logPaths, parseEditedLog, parseLog } from '../../decisions/index.js';
import type { Project } from '../../project/project.js';
import { type LogState, readLogState, sideCache } from '../log-state.js';
import { workingTree } from '../snapshot.js';
import { unreadParts } from './unread.js';
import { verifyLog } from './verify-log.js';

/** A file as an edit would leave it; without bytes, deleted. */
export interface FileEdit {
  readonly path: string;
  readonly bytes: Buffer | undefined;
}

/** The errors that these edits would add. A broken log may be mended a step at a time, so those it has now do not count. */
export async function faultsAddedBy(project: Project, edits: readonly FileEdit[]): Promise<Fault[]> {
  const snapshot = { ...workingTree(project), label: 'the file on disk' };
  const before = await readLogState(project, snapshot, project.config);
  let after = before;
  for (const { path, bytes } of edits) {
    after = await (bytes ? withFile(project, after, { path, bytes }) : withoutFile(project, after, path));
  }
  // An entry without a seal may be the agent's own draft. The commit's check knows which ones are.
  const sealed = project.config.decisions.append_only ? 'error' : 'warning';
  const errors = (await verifyLog(after, [{ state: before, sealed, unsealed: 'allowed' }])).filter(isError);
  if (errors.length === 0) return [];
  const known = (await verifyLog(before)).filter(isError);
  const signatures = new Set(known.map(signature));
  const unread = unreadParts(before);
  const readable = new Set(after.log.entries.map(({ id }) => id));
  const unreadable = (faults: readonly Fault[]): number => faults.filter(({ kind }) => kind === 'unreadable').length;
  const readsWorse =
    before.log.entries.some(({ id }) => !readable.has(id)) ||
    (unreadable(errors) > unreadable(known) && !edits.every(({ path }) => unread.files.has(path)));
  return errors.filter((fault) => {
    if (fault.kind === 'unreadable') return readsWorse && !signatures.has(signature(fault));
    if (fault.kind === 'id')
      return countOfIds(errors) > countOfIds(known) && !fault.entries.some((id) => unread.ids.has(id));
    // A repair can bring to light the faults of entries that could not be read.
    return !signatures.has(signature(fault)) && !fault.entries.some((id) => unread.ids.has(id));
  });
}

function isError({ level }: Fault): boolean {
  return level === 'error';
}

function countOfIds(faults: readonly Fault[]): number {
  return faults.filter(({ kind }) => kind === 'id').length;
}

/** The same for a fault that has only moved within its file. */
function signature({ path, message }: Fault): string {
  return `${path}\0${message}`;
}

async function withFile(project: Project, state: LogState, file: LogFile): Promise<LogState> {
  const files = logFilesWith(project, state.files, file);
  const read = async (paths: readonly string[]): Promise<Map<string, Buffer>> => {
    const found = await state.snapshot.read(paths);
    return paths.includes(file.path) ? found.set(file.path, file.bytes) : found;
  };
  const tier = files.flat === file ? 'flat' : 'fragment';
  const quickly = files === state.files ? state.log : await parseEditedLog(state, file, tier);
  const log = quickly ?? (await parseLog(files, sideCache(project.cache, 'edit')));
  return { ...state, snapshot: { ...state.snapshot, read }, files, log };
}

async function withoutFile(project: Project, state: LogState, gone: string): Promise<LogState> {
  const stays = ({ path }: { path?: string }): boolean => path !== gone;
  const { flat, fragments, faults } = state.files;
  const files = {
    flat: flat && stays(flat) ? flat : undefined,
    fragments: fragments.filter(stays),
    faults: faults?.filter(stays),
  };
  const read: LogState['snapshot']['read'] = (paths) => state.snapshot.read(paths.filter((path) => path !== gone));
  const log = await parseLog(files, sideCache(project.cache, 'edit'));
  return { ...state, snapshot: { ...state.snapshot, read }, files, log };
}

function logFilesWith(project: Project, files: LogFiles, file: LogFile): LogFiles {
  const paths = logPaths(project);
  const others = { ...files, faults: files.faults?.filter(({ path }) => path !== file.path) };
  if (file.path === paths.flat) return { ...others, flat: file };
  if (!file.path.startsWith(`${paths.fragments}/`)) return files;
  return { ...others, fragments: [...files.fragments.filter(({ path }) => path !== file.path), file] };
}
