// Plans git's settings: the merge driver, its attributes and the ignore rules.
import { join } from 'node:path';
import { spliceLines, splitLines } from '../../formats/text.js';
import { decodeLeniently } from '../../formats/utf8.js';
import { isFolder } from '../../platform/files.js';
import { git } from '../../platform/git/run.js';
import { inLoopFolder, type Project, relativePath } from '../../project/project.js';
import { ignoreRuleFor, isTracked, PRIVATE_PATHS } from '../ignore-rules.js';
import {
  configuredDriver,
  DRIVER,
  DRIVER_KEY,
  driverCommand,
  type MergeAttribute,
  mergeAttributes,
} from '../merge-driver.js';
import { type Change, currentBytes, fileChange } from './change.js';

const PATH = '.gitattributes';

const IGNORE_FILE = '.gitignore';

/** Has git merge the log by entry id. A driver that the project has chosen for it, or a command of its own, stays. */
export async function planMergeDriver(project: Project): Promise<Change[]> {
  const attributes = await mergeAttributes(project);
  if (!project.git || attributes.length === 0) return [];
  const changes = planAttributes(project, attributes);
  const [configured, command] = [await configuredDriver(project), driverCommand(project)];
  if (configured === command || (configured !== '' && !configured.startsWith('run_tiebreak()'))) return changes;
  const apply = async (): Promise<void> => {
    await git(['config', '--local', '--replace-all', DRIVER_KEY, command], { cwd: project.root });
  };
  const path = relativePath(project, join(project.git.commonDir, 'config'));
  return [...changes, { action: 'update', path, summary: 'define the merge driver for the decisions log', apply }];
}

function planAttributes(project: Project, attributes: readonly MergeAttribute[]): Change[] {
  const missing = attributes.filter(({ value }) => value === 'unspecified');
  if (missing.length === 0) return [];
  const bytes = currentBytes(project, PATH) ?? Buffer.of();
  if (bytes.includes(0)) {
    const remedy = 'Save it as UTF-8, then run `tiebreak init` again.';
    project.warn({ path: PATH, message: 'git cannot read UTF-16, so the merge driver was not added', remedy });
    return [];
  }
  const text = decodeLeniently(bytes);
  const lines = splitLines(text);
  const rules = missing.map(({ pattern }) => `${pattern} merge=${DRIVER}`).filter((rule) => !lines.includes(rule));
  if (rules.length === 0) return [];
  const block = [...(lines.at(-1)?.trim() ? [''] : []), '# Tiebreak: merge the decisions log by entry id', ...rules];
  const edited = spliceLines(text, lines.length, lines.length, block);
  return [
    fileChange(
      project,
      PATH,
      Buffer.concat([bytes, Buffer.from(edited.slice(text.length))]),
      'merge the decisions log by entry id',
    ),
  ];
}

/** Appends a rule for each private file, unless the project has a rule for it or tracks it on purpose. */
export async function planIgnoreRules(project: Project): Promise<Change[]> {
  const bytes = currentBytes(project, IGNORE_FILE) ?? Buffer.of();
  if (bytes.includes(0)) {
    const remedy = 'Save it as UTF-8, then run `tiebreak init` again.';
    project.warn({
      path: IGNORE_FILE,
      message: 'git cannot read UTF-16, so no rule in it works and none was added',
      remedy,
    });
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
      IGNORE_FILE,
      Buffer.concat([bytes, Buffer.from(edited.slice(text.length))]),
      `ignore ${missing.join(', ')}`,
    ),
  ];
}
