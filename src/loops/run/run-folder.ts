// `${context.run_dir}`: one folder for each run, named after its instance id.
import { join } from 'node:path';
import { timestamp } from '../../base/clock.js';
import type { RunStore } from '../../engine/index.js';
import { streamJournal } from '../../engine/index.js';
import { fileError } from '../../platform/files.js';
import { fs } from '../../platform/fs.js';
import { pathToChange } from '../../project/links.js';
import { inLoopFolder } from '../../project/loop-folder.js';
import type { Project } from '../../project/project.js';
import { fileName } from './stores.js';

export function runDir(project: Project, instance: string): string {
  return inLoopFolder(project, `runs/${instance}/`);
}

export function newInstance(project: Project, loop: string): string {
  const stem = `${fileName(loop)}-${timestamp(project.clock).replace(/[-:Z]/g, '')}`;
  const isTaken = (instance: string): boolean => fs.existsSync(join(project.root, runDir(project, instance)));
  let instance = stem;
  for (let count = 2; isTaken(instance); count++) instance = `${stem}-${count}`;
  return instance;
}

export function makeRunFolder(project: Project, instance: string): void {
  const folder = runDir(project, instance);
  try {
    fs.mkdirSync(pathToChange(project, folder), { recursive: true });
    const ignoreFile = join(project.root, folder, '..', '.gitignore');
    if (!fs.existsSync(ignoreFile)) fs.writeFileSync(ignoreFile, '*\n');
  } catch (error) {
    throw fileError(error, 'write', folder);
  }
}

/** Removes the folder of the run that `fresh` replaces, if that wrote nothing. What a run wrote may be its result. */
export function dropUnusedFolder(project: Project, store: RunStore, fresh: string): void {
  try {
    const [first] = streamJournal(store.journal(store.latest()));
    const last = first?.type === 'start' ? first.request.instance : undefined;
    // Within one second, only the folders keep ids apart.
    if (typeof last !== 'string' || stemOf(last) === stemOf(fresh)) return;
    fs.rmdirSync(join(project.root, runDir(project, last)));
  } catch {
    // It holds files or is gone, or the journal is damaged. None of that concerns the new run.
  }
}

function stemOf(instance: string): string {
  return instance.replace(/-\d+$/, '');
}
