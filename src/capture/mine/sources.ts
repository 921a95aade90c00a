import { posix } from 'node:path';
import { readSource } from '../../decisions/index.js';
import type { Project } from '../../project/project.js';
import { adrSourceFor } from '../adr/source.js';
import type { CommitSource, FileSource } from '../candidate.js';
import { commentSource, markerSource } from '../sources/comments.js';
import { commitSource, prSource } from '../sources/commits.js';
import { markdownSource } from '../sources/markdown.js';

export interface Sources {
  readonly files: readonly FileSource<unknown>[];
  readonly commits: readonly CommitSource[];
}

const LOG4BRAINS_FOLDER = /^[^#\n]*\badrFolder:[ \t]*["']?([^"'#,}\r\n]+)/gm;

/** Every source that reads the repository, in the order of the report. */
export function selectSources(project: Project): Sources {
  return {
    files: [adrSourceFor(declaredFolders(project)), markerSource, commentSource, markdownSource],
    commits: [prSource, commitSource],
  };
}

/** The folders that adr-tools and log4brains are told to keep records in, from the project root. */
function declaredFolders(project: Project): string[] {
  const [adrTools = ''] = (readSource(project, '.adr-dir') ?? '').trim().split('\n');
  const log4brains = (readSource(project, '.log4brains.yml') ?? '').matchAll(LOG4BRAINS_FOLDER);
  return [adrTools, ...Array.from(log4brains, ([, folder = '']) => folder)]
    .map((folder) => folder.trim().replaceAll('\\', '/'))
    .filter((folder) => folder !== '')
    .map((folder) => posix.normalize(folder).replace(/\/$/, ''));
}
