import { delimiter, join } from 'node:path';
import { errorCode } from '../../base/errors.js';
import { fs } from '../../platform/fs.js';
import type { Project } from '../../project/project.js';

const AGENT_PROGRAMS = ['claude', 'codex', 'opencode', 'gemini'];

/** The agent CLIs that are installed. It only looks: starting one may log in, update or spend. */
export function agentsOnPath(env: Project['env']): string[] {
  return programsOnPath(AGENT_PROGRAMS, env);
}

export function programsOnPath(names: readonly string[], env: Project['env']): string[] {
  const folders = (env.PATH ?? env.Path ?? '').split(delimiter).filter((folder) => folder !== '');
  const endings = process.platform === 'win32' ? ['.exe', '.cmd'] : [''];
  return names.filter((name) =>
    folders.some((folder) => endings.some((ending) => isProgram(join(folder, name + ending)))),
  );
}

function isProgram(path: string): boolean {
  try {
    fs.accessSync(path, fs.constants.X_OK);
    return fs.statSync(path).isFile();
  } catch (error) {
    if (errorCode(error) === undefined) throw error;
    return false;
  }
}
