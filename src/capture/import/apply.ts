import { resolve } from 'node:path';
import {
  derivedName,
  fragmentBytes,
  logPaths,
  pathInProject,
  REFS_FOLDER,
  readSoundLog,
  storeOneOfMany,
} from '../../decisions/index.js';
import { fs } from '../../platform/fs.js';
import type { Project } from '../../project/project.js';
import { writeProjectFile } from '../../project/write-file.js';
import type { ImportPlan } from './plan.js';

/** Writes what is pointed at before what points at it, so the log is valid after every file. Hold the log lock. */
export async function applyImport(project: Project, { snapshots, added, updated }: ImportPlan): Promise<void> {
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
