// What a background run prints. A launch gets its file before it has an instance id, which then becomes a link to it.
import { basename, dirname, join } from 'node:path';
import { fileError, listNames } from '../../platform/files.js';
import { fs } from '../../platform/fs.js';
import type { Project } from '../../project/project.js';

const KEPT_FILES = 100;

const folderOf = (project: Project): string => join(project.state.own, 'loop-logs');
const linkOf = (folder: string, instance: string): string => join(folder, `${encodeURIComponent(instance)}.log`);

/** Creates an empty log, and drops those that were written longest ago. */
export function newLog(project: Project): string {
  const folder = folderOf(project);
  const path = join(folder, `${project.clock.now().getTime()}-${process.pid}.log`);
  try {
    project.state.prepare();
    fs.mkdirSync(folder, { recursive: true });
    const newestFirst = listNames(folder)
      .map((name) => ({ file: join(folder, name), at: writtenAt(join(folder, name)) ?? 0 }))
      .sort((a, b) => b.at - a.at);
    for (const { file } of newestFirst.slice(KEPT_FILES)) fs.rmSync(file, { force: true });
    fs.writeFileSync(path, '', { mode: 0o600 });
  } catch (error) {
    throw fileError(error, 'write', path);
  }
  return path;
}

export function claimLog(path: string, instance: string): void {
  const link = linkOf(dirname(path), instance);
  fs.rmSync(link, { force: true });
  fs.symlinkSync(basename(path), link);
}

/** The log of a run's latest time in the background. */
export function logOf(project: Project, instance: string): { path: string; writtenAt: number } | undefined {
  const link = linkOf(folderOf(project), instance);
  const at = writtenAt(link);
  return at === undefined ? undefined : { path: fs.realpathSync(link), writtenAt: at };
}

function writtenAt(path: string): number | undefined {
  return fs.statSync(path, { throwIfNoEntry: false })?.mtimeMs;
}
