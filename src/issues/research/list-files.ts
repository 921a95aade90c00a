import { join } from 'node:path';
import { LIMITS } from '../../base/limits.js';
import { listFolder } from '../../platform/files.js';
import { git, splitOnNul } from '../../platform/git.js';
import type { Project } from '../../project/project.js';
import { recordFolders } from '../../project/sources.js';

const NOT_OURS = /^(\.git|node_modules|\.?venv|__pycache__|dist|build|target|vendor|\.env(\..*)?)$/;

/** The project's tracked files. Where git tracks nothing, a bounded walk stands in for it. */
export async function listFiles(project: Project): Promise<{ files: string[]; tracked: boolean }> {
  const records = recordFolders(project);
  const isRecord = (path: string): boolean => records.some((folder) => `${path}/`.startsWith(`${folder}/`));
  const tracked = project.git ? splitOnNul(await git(['ls-files', '-z'], { cwd: project.root })) : [];
  if (tracked.length === 0) return { files: walk(project.root, isRecord).sort(), tracked: false };
  // A file in a merge conflict is listed once per side.
  return { files: [...new Set(tracked)].filter((path) => !isRecord(path)), tracked: true };
}

function walk(root: string, isRecord: (path: string) => boolean): string[] {
  const files: string[] = [];
  const folders = [''];
  for (const folder of folders) {
    if (files.length + folders.length > LIMITS.researchFiles) break;
    for (const entry of listFolder(join(root, folder), folder || '.')) {
      const path = folder + entry.name;
      if (NOT_OURS.test(entry.name) || isRecord(path)) continue;
      if (entry.isDirectory()) folders.push(`${path}/`);
      else if (entry.isFile()) files.push(path);
    }
  }
  return files;
}
