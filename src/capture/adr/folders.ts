import { posix } from 'node:path';
import { readSource } from '../../decisions/index.js';
import type { Project } from '../../project/project.js';

const LOG4BRAINS_FOLDER = /^[^#\n]*\badrFolder:[ \t]*["']?([^"'#,}\r\n]+)/gm;

/** The folders that adr-tools and log4brains are told to keep records in, from the project root. */
export function declaredFolders(project: Project): string[] {
  const [adrTools = ''] = (readSource(project, '.adr-dir') ?? '').trim().split('\n');
  const log4brains = (readSource(project, '.log4brains.yml') ?? '').matchAll(LOG4BRAINS_FOLDER);
  return [adrTools, ...Array.from(log4brains, ([, folder = '']) => folder)]
    .map((folder) => folder.trim().replaceAll('\\', '/'))
    .filter((folder) => folder !== '')
    .map((folder) => posix.normalize(folder).replace(/\/$/, ''));
}
