import { posix } from 'node:path';
import { type Project, relativePath } from './project.js';

/** A place in the loop folder, `.loops/` unless `loops.loops_dir` says otherwise, as a path from the root. */
export function inLoopFolder(project: Project, name: string): string {
  return posix.join(relativePath(project, project.config.loops.loops_dir), name);
}
