import { resolve } from 'node:path';
import { readSoundLog } from '../../decisions/index.js';
import { fs } from '../../platform/fs.js';
import { pathToChange } from '../../project/links.js';
import { type Project, relativePath } from '../../project/project.js';
import { writeProjectFile } from '../../project/write-file.js';
import { type PlannedFile, planIndex, planMadr } from './plan.js';

interface ExportOptions {
  readonly format?: 'madr' | 'index';
  /** The folder, or the index's file, from the project root. */
  readonly output?: string;
  readonly dryRun?: boolean;
}

export interface ExportReport {
  readonly dry_run: boolean;
  readonly format: 'madr' | 'index';
  readonly files: readonly Omit<PlannedFile, 'text'>[];
}

/** Writes the log as Markdown. A file that a person wrote or edited is named and left alone. */
export async function exportDecisions(project: Project, options: ExportOptions = {}): Promise<ExportReport> {
  const { output, dryRun = false, format = /\.md$/i.test(output ?? '') ? 'index' : 'madr' } = options;
  const { root } = project;
  const place = relativePath(
    project,
    resolve(root, output ?? (format === 'index' ? 'DECISIONS.md' : 'docs/decisions')),
  );
  const planned = (format === 'index' ? planIndex : planMadr)(root, await readSoundLog(project), place);
  for (const { path, action, text } of planned) {
    if (action === 'refused') {
      const remedy = 'Move or delete it, or name another place with --output.';
      project.warn({ path, message: 'a person wrote or edited this file, so it is left as it is', remedy });
    }
    if (dryRun || action === 'refused' || action === 'unchanged') continue;
    if (text === undefined) fs.rmSync(pathToChange(project, path), { force: true });
    else writeProjectFile(project, path, text);
  }
  return { dry_run: dryRun, format, files: planned.map(({ path, id, action }) => ({ path, id, action })) };
}
