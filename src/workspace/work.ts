import { join } from 'node:path';
import { TiebreakError } from '../base/errors.js';
import { LIMITS } from '../base/limits.js';
import { type Attempt, type Finding, type WorkRecord, workRecordFormat } from '../formats/generated/work-record.js';
import { formatJson, parseJson } from '../formats/json.js';
import { checked } from '../formats/schema.js';
import { decodeText } from '../formats/utf8.js';
import { writeAtomically } from '../platform/atomic-write.js';
import { isFolder, listNames, readBytes } from '../platform/files.js';
import { fs } from '../platform/fs.js';
import { type Project, relativePath } from '../project/project.js';
import { NO_EVIDENCE } from './attempt.js';

/** Where an issue's implementation stands. It outlives a run. */
export interface Work {
  readonly id: string;
  /** `tiebreak/ID` */
  readonly branch: string;
  /** The top of the worktree, absolute. */
  readonly path: string;
  /** The project's root inside the worktree, absolute. */
  readonly root: string;
  /** The branch that it lands on, without `refs/heads/`. */
  readonly target: string;
  /** The target's commit that the work contains. */
  readonly base: string;
  /** The agent has put a question, and work has not gone on since. */
  readonly asked: boolean;
  /** Copied and set-up files, from the top of the worktree; never committed. A folder's path ends in a slash. */
  readonly excluded: readonly string[];
  /** The agent's last finished turn, as the machine last had it. */
  readonly attempt?: Attempt;
  /** Where the agent was given the issue to read, from the project's root. Changes to it are never committed. */
  readonly issueCopy?: string;
}

export function readWork(project: Project, id: string): Work | undefined {
  const path = recordPath(project, id);
  const bytes = readBytes(path, { maxBytes: LIMITS.fragmentBytes });
  if (!bytes) return undefined;
  try {
    const record = checked(workRecordFormat, parseJson(decodeText(bytes, path), path), path);
    const { schema_version, feedback, proven, issueHash, ...work } = record;
    return schema_version === 1 ? { ...work, attempt: firstVersionAttempt(record) } : work;
  } catch (error) {
    if (!(error instanceof TiebreakError)) throw error;
    const remedy = 'Delete this file; the next run takes the work up from its branch and worktree.';
    throw new TiebreakError(error.diagnostic.message, { ...error.diagnostic, remedy });
  }
}

export function saveWork(project: Project, work: Work): void {
  const record: WorkRecord = { schema_version: 2, ...work, excluded: [...work.excluded] };
  writeAtomically(recordPath(project, work.id), `${formatJson(record)}\n`);
}

/** Keeps the machine's attempt for later runs, unless the work has been closed. */
export function saveAttempt(project: Project, id: string, attempt: Attempt | undefined): void {
  const work = readWork(project, id);
  if (work) saveWork(project, { ...work, attempt });
}

/** All work that has not been closed. A record that cannot be read is named and passed over. */
export function listWork(project: Project): Work[] {
  const ids = listNames(recordsFolder(project)).flatMap((name) => /^(.+)\.json$/.exec(name)?.[1] ?? []);
  return ids.sort().flatMap((id) => {
    try {
      return readWork(project, decodeURIComponent(id)) ?? [];
    } catch (error) {
      if (!(error instanceof TiebreakError)) throw error;
      project.warn(error.diagnostic);
      return [];
    }
  });
}

/** Where a person finds the work. Its worktree may have been deleted. */
export function whereKept(project: Project, { branch, path }: Work): { branch: string; worktree?: string } {
  return { branch, worktree: isFolder(path) ? relativePath(project, path) : undefined };
}

export function forgetWork(project: Project, id: string): void {
  fs.rmSync(recordPath(project, id), { force: true });
}

/** Tests a path from the top of the worktree against `excluded`. */
export function exclusionTest({ excluded }: Pick<Work, 'excluded'>): (path: string) => boolean {
  const files = new Set(excluded);
  const folders = excluded.filter((path) => path.endsWith('/'));
  return (path) => files.has(path) || folders.some((folder) => path.startsWith(folder));
}

/** Version 1 kept only the tree that passed, or why the last one did not. Either is verified again before it lands. */
function firstVersionAttempt({ base, feedback, proven, issueHash = '' }: WorkRecord): Attempt | undefined {
  if (!feedback && proven === undefined) return undefined;
  const findings: Finding[] =
    feedback && proven === undefined
      ? [{ kind: 'command', detail: 'It failed its checks.', repair: feedback, blocks: 'refuse' }]
      : [];
  return { issueHash, message: '', proof: { base, commit: '', tree: proven ?? '', evidence: NO_EVIDENCE, findings } };
}

function recordsFolder(project: Project): string {
  return join(project.state.shared, 'work');
}

function recordPath(project: Project, id: string): string {
  return join(recordsFolder(project), `${encodeURIComponent(id)}.json`);
}
