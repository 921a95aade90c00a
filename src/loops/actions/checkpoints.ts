import { timestamp } from '../../base/clock.js';
import { TiebreakError } from '../../base/errors.js';
import { LIMITS } from '../../base/limits.js';
import { decodeLeniently } from '../../formats/utf8.js';
import { readBytes } from '../../platform/files.js';
import { pathToRead } from '../../project/links.js';
import type { Project } from '../../project/project.js';
import { inLoopFolder } from '../../project/project.js';
import { writeProjectFile } from '../../project/write-file.js';
import { type Step, yesIf } from './step.js';

export const readCheckpoint: Step<'read-checkpoint'> = async ({ name }, { project, loop }) => {
  const path = checkpointPath(project, name ?? loop);
  const bytes = readBytes(pathToRead(project, path), { name: path, maxBytes: LIMITS.configBytes });
  const output = bytes ? decodeLeniently(bytes).trim() : '';
  return { verdict: yesIf(output !== ''), output, exitCode: 0 };
};

export const writeCheckpoint: Step<'write-checkpoint'> = async ({ name, value }, { project, loop }) => {
  const path = checkpointPath(project, name ?? loop);
  const output = value ?? timestamp(project.clock).slice(0, 10);
  writeProjectFile(project, path, `${output}\n`);
  return { verdict: 'yes', output };
};

/** Where little-loops' distill-decisions keeps its own. */
function checkpointPath(project: Project, name: string): string {
  if (/^[\p{L}\p{N}_][\p{L}\p{N}_. -]*$/u.test(name)) return inLoopFolder(project, `${name}-checkpoint.txt`);
  throw new TiebreakError(`${JSON.stringify(name)} cannot name a checkpoint`, {
    remedy: 'Give the step a name of letters, digits, dots, dashes and underscores.',
  });
}
