import { join } from 'node:path';
import { spliceLines, splitLines } from '../../formats/text.js';
import { decodeLeniently } from '../../formats/utf8.js';
import { isFolder } from '../../platform/files.js';
import type { Project } from '../../project/project.js';
import { inLoopFolder } from '../../project/project.js';
import { ignoreRuleFor, isTracked, PRIVATE_PATHS } from '../ignore-rules.js';
import { type Change, currentBytes, fileChange } from './change.js';

const PATH = '.gitignore';

/** Appends a rule for each private file, unless the project has a rule for it or tracks it on purpose. */
export async function planIgnoreRules(project: Project): Promise<Change[]> {
  const bytes = currentBytes(project, PATH) ?? Buffer.of();
  if (bytes.includes(0)) {
    const remedy = 'Save it as UTF-8, then run `tiebreak init` again.';
    project.warn({ path: PATH, message: 'git cannot read UTF-16, so no rule in it works and none was added', remedy });
    return [];
  }
  const text = decodeLeniently(bytes);
  const lines = splitLines(text);
  const written = new Set(lines.map((line) => line.trimEnd().replace(/^!?\/?/, '')));
  const missing: string[] = [];
  const loopRuns = inLoopFolder(project, 'runs/');
  const hasLoops = !loopRuns.startsWith('../') && isFolder(join(project.root, loopRuns, '..'));
  for (const path of [...PRIVATE_PATHS, ...(hasLoops ? [loopRuns] : [])]) {
    const settled =
      written.has(path) || (await ignoreRuleFor(project, path))?.shared || (await isTracked(project, path));
    if (!settled) missing.push(path);
  }
  if (missing.length === 0) return [];
  const block = [...(lines.at(-1)?.trim() ? [''] : []), '# Tiebreak: personal settings and keys', ...missing];
  const edited = spliceLines(text, lines.length, lines.length, block);
  return [
    fileChange(
      project,
      PATH,
      Buffer.concat([bytes, Buffer.from(edited.slice(text.length))]),
      `ignore ${missing.join(', ')}`,
    ),
  ];
}
