// How something that git starts, a hook or a merge driver, finds Tiebreak. The shell code holds no path of this machine,
// so it can be committed. The clone's own git config says where the copy that ran `init` is.
import { basename, join, posix, relative, sep } from 'node:path';
import { shellLine, shellWord } from '../formats/shell.js';
import { fs } from '../platform/fs.js';
import { git, tryGit } from '../platform/git/run.js';
import type { Project } from '../project/project.js';
import { programsOnPath } from './init/agents.js';
import type { Change } from './init/change.js';

const PROGRAM_KEY = 'tiebreak.program';
const NODE_KEY = 'tiebreak.node';
const AS_DEPENDENCY = 'node_modules/tiebreak/dist/tiebreak.js';
const NOT_FOUND = 'Tiebreak was not found. Install the dependencies of this project, or run tiebreak init in it.';

/** The project's folder from the top of the working tree, where git starts hooks and drivers; `.` for the top itself. */
export function projectFolder({ root, git: layout }: Project): string {
  return relative(layout?.top ?? root, root).replaceAll(sep, '/') || '.';
}

/**
 * Shell code that defines `run_tiebreak`, which runs the project's own dependency, else the copy that ran `init`, else
 * the one on the PATH. It fetches nothing. With none of them it says so and runs `otherwise`. The lines may be joined
 * with spaces; a merge driver must then double each `%`.
 */
export function launcherLines(project: Project, otherwise = 'exit 1'): string[] {
  const folder = projectFolder(project);
  const call = folder === '.' ? '"$@"' : `-C ${shellWord(`./${folder}`)} "$@"`;
  return [
    'run_tiebreak() (',
    `  node=$(git config ${NODE_KEY}) && [ -x "$node" ] || node=node;`,
    `  for program in ${shellLine(dependencyPaths(project))} "$(git config ${PROGRAM_KEY})"; do`,
    `    if [ -f "$program" ]; then exec "$node" "$program" ${call}; fi;`,
    '  done;',
    `  if command -v tiebreak >/dev/null; then exec tiebreak ${call}; fi;`,
    `  echo '${NOT_FOUND}' >&2;`,
    `  ${otherwise};`,
    ');',
  ];
}

/** Records where the running program is, for `launcherLines`. A library call has no program to record. */
export async function planLauncher(project: Project): Promise<Change[]> {
  const program = runningProgram();
  if (!project.git || program === undefined) return [];
  const settings = { [PROGRAM_KEY]: program, [NODE_KEY]: process.execPath };
  const isRecorded =
    (await setting(project, PROGRAM_KEY)) === program && fs.existsSync(await setting(project, NODE_KEY));
  if (isRecorded) return [];
  const path = relative(project.root, join(project.git.commonDir, 'config')).replaceAll(sep, '/');
  const apply = async (): Promise<void> => {
    for (const entry of Object.entries(settings)) {
      await git(['config', '--local', '--replace-all', ...entry], { cwd: project.root });
    }
  };
  return [{ action: 'update', path, summary: 'note where this copy of Tiebreak is', apply }];
}

/** Whether `run_tiebreak` would find a program. */
export async function canLaunch(project: Project): Promise<boolean> {
  const top = project.git?.top ?? project.root;
  const programs = [...dependencyPaths(project).map((path) => join(top, path)), await setting(project, PROGRAM_KEY)];
  return programs.some((path) => fs.existsSync(path)) || programsOnPath(['tiebreak'], project.env).length > 0;
}

function dependencyPaths(project: Project): string[] {
  return [...new Set([projectFolder(project), '.'])].map((folder) => `./${posix.join(folder, AS_DEPENDENCY)}`);
}

export function runningProgram(): string | undefined {
  const [, started] = process.argv;
  const path = started && fs.existsSync(started) ? fs.realpathSync(started) : '';
  return basename(path) === 'tiebreak.js' ? path : undefined;
}

async function setting(project: Project, key: string): Promise<string> {
  return (await tryGit(['config', key], { cwd: project.root })).stdout.toString().replace(/\n$/, '');
}
