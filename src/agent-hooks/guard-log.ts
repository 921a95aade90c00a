import { basename, dirname, resolve } from 'node:path';
import { LIMITS } from '../base/limits.js';
import type { Fault } from '../decisions/index.js';
import { isFragmentName, logPaths, REFS_FOLDER } from '../decisions/index.js';
import { listFolder, readBytes } from '../platform/files.js';
import { realPath } from '../platform/real-path.js';
import type { Project } from '../project/project.js';
import type { FileEdit } from '../rules/index.js';
import type { HookCall } from './call.js';
import type { ToolEdit } from './edits/edit.js';
import type { Place } from './places.js';

/** The faults that an agent's edits would add to a log, and the entries that they would remove. */
export async function guardLog(
  call: HookCall,
  edits: readonly ToolEdit[],
  placeOf: (path: string) => Promise<Place>,
): Promise<Fault[]> {
  // One patch may write several files that are sound only together.
  const byProject = new Map<Project, FileEdit[]>();
  for (const edit of edits) {
    for (const given of edit.from === undefined ? [edit.file] : [edit.from, edit.file]) {
      const found = await inSomeLog(given, call, placeOf);
      if (!found) continue;
      const { project, path } = found;
      const result = edit.apply(readBytes(edit.from ?? edit.file, { name: path, maxBytes: LIMITS.flatLogBytes }));
      if (result === undefined) continue;
      const bytes = given === edit.from || result === 'deleted' ? undefined : result;
      byProject.set(project, [...(byProject.get(project) ?? []), { path, bytes }]);
    }
  }
  if (byProject.size === 0) return [];
  const { faultsAddedBy } = await import('../rules/index.js');
  return (await Promise.all([...byProject].map(([project, files]) => faultsAddedBy(project, files)))).flat();
}

/** The file may belong to another checkout than the agent's own, or lie outside the project that names it. */
async function inSomeLog(
  given: string,
  { folders }: HookCall,
  placeOf: (path: string) => Promise<Place>,
): Promise<{ project: Project; path: string } | undefined> {
  const file = realPath(given);
  const places = new Set(await Promise.all([...new Set([given, file, ...folders])].map(placeOf)));
  for (const { project } of places) {
    const path = pathInLog(project, file);
    if (path !== undefined) return { project, path };
  }
  return undefined;
}

/** The name under which the log reads this file, if it does. */
function pathInLog(project: Project, file: string): string | undefined {
  const { flat, fragments } = logPaths(project);
  const real = (path: string): string => realPath(resolve(project.root, path));
  const name = basename(file);
  if (file === real(flat)) return flat;
  if (dirname(file) === real(fragments) && isFragmentName(name)) return `${fragments}/${name}`;
  if (dirname(file) === real(REFS_FOLDER)) return `${REFS_FOLDER}/${name}`;
  return listFolder(resolve(project.root, fragments), fragments)
    .filter((item) => item.isSymbolicLink() && isFragmentName(item.name))
    .map((link) => `${fragments}/${link.name}`)
    .find((path) => real(path) === file);
}
