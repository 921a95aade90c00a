import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { errorCode } from '../base/errors.js';
import { fs } from './fs.js';
import type { GitLayout } from './git/layout.js';
import { bootId, identifyProcess, ownIdentity } from './process-identity.js';

/** Notes a running tree on disk (schemas/process-record.schema.json), so that it can be found if we are killed. */
export interface ProcessRecorder {
  started(leader: number): void;
  remove(): void;
}

/** One folder serves every worktree of a repository. `state` is for a project outside any. */
export function processRecordsIn(
  git: GitLayout | undefined,
  state?: { readonly shared: string; prepare(): void },
): string | undefined {
  if (git) return join(git.commonDir, 'tiebreak', 'processes');
  state?.prepare();
  return state && join(state.shared, 'processes');
}

/** Call before the tree starts: its mark alone gives it away if we are killed before `started`. */
export function recordProcess(folder: string | undefined, tree: { mark: string; scratch?: string }): ProcessRecorder {
  const record = { schema_version: 1, owner: ownIdentity(), boot: bootId(), ...tree };
  const change = (action: (path: string) => void): void => {
    try {
      if (folder) action(join(folder, `${tree.mark}.json`));
    } catch (error) {
      // A repository that cannot be written to can still be checked, and no run can start in it.
      if (errorCode(error) === undefined) throw error;
    }
  };
  // No process outlives the machine, so the record need not reach the disk.
  const write = (path: string, value: unknown): void =>
    writeFileAtomic.sync(path, JSON.stringify(value), { fsync: false });
  change((path) => {
    fs.mkdirSync(join(path, '..'), { recursive: true });
    write(path, record);
  });
  return {
    started: (leader) => change((path) => write(path, { ...record, leader: identifyProcess(leader) })),
    remove: () => change((path) => fs.rmSync(path, { force: true })),
  };
}
