// The caller's environment is made for the checkout. In another copy of the project it must lead to that copy.
import { delimiter, dirname, isAbsolute, join, relative } from 'node:path';
import { errorCode } from '../../base/errors.js';
import { fs } from '../../platform/fs.js';
import { ancestors } from '../../platform/git/layout.js';
import { realPath } from '../../platform/real-path.js';
import type { Project } from '../../project/project.js';
import { isInside } from '../folders.js';
import { requireRepository } from '../work-git.js';

/** A copy of the project: the top of its working tree, and the project's root in it. */
export interface Place {
  readonly path: string;
  readonly root: string;
  /** What runs there decides whether work lands. */
  readonly isRoom?: boolean;
}

/** Lists of folders in which programs look for code. */
const SEARCH_PATHS = [
  ...['PATH', 'NODE_PATH', 'PYTHONPATH', 'MYPYPATH', 'CLASSPATH', 'RUBYLIB', 'PERL5LIB', 'BUNDLE_GEMFILE'],
  ...['LD_LIBRARY_PATH', 'DYLD_LIBRARY_PATH', 'LIBRARY_PATH', 'CPATH', 'PKG_CONFIG_PATH'],
];
/** These name the project or environment that the caller is in, or a place where builds of all copies would meet. */
const BOUND_TO_CALLER =
  /^(npm_(package_.*|lifecycle_.*|config_local_prefix|config_workspaces?)|INIT_CWD|PROJECT_CWD|BERRY_BIN_FOLDER|OLDPWD|VIRTUAL_ENV|POETRY_ACTIVE|PIPENV_(ACTIVE|PIPFILE)|UV_(PROJECT|PROJECT_ENVIRONMENT|WORKING_DIR|NO_SYNC)|PYTHONPYCACHEPREFIX|CARGO_(BUILD_)?(TARGET|BUILD)_DIR|MAVEN_PROJECTBASEDIR|NODE_TEST_CONTEXT)$/;

const OWN_ENVIRONMENT = {
  POETRY_VIRTUALENVS_CREATE: 'true',
  POETRY_VIRTUALENVS_IN_PROJECT: 'true',
  PIPENV_VENV_IN_PROJECT: '1',
  // A hard link would carry an edit in one install to the cache, and from there to every other.
  UV_LINK_MODE: 'copy',
};

/** What to lay over the caller's environment for a command in `place`. Undefined removes a variable. */
export function isolatedEnvironment(project: Project, place: Place): NodeJS.ProcessEnv {
  const { top } = requireRepository(project);
  const env: NodeJS.ProcessEnv = { ...OWN_ENVIRONMENT };
  for (const name of Object.keys(process.env)) if (BOUND_TO_CALLER.test(name)) env[name] = undefined;
  const redirect = (entry: string): string[] => {
    const real = isAbsolute(entry) ? tryRealPath(entry) : undefined;
    if (real === undefined || real === dirname(process.execPath)) return [entry];
    if (isInside(top, real)) return [join(place.path, relative(top, real))];
    // `npm run` adds these for every folder above the checkout.
    return real.endsWith('/node_modules/.bin') && isInside(dirname(dirname(real)), top) ? [] : [entry];
  };
  for (const name of SEARCH_PATHS) {
    const value = process.env[name];
    if (value) env[name] = value.split(delimiter).flatMap(redirect).join(delimiter);
  }
  if (process.env.NODE_OPTIONS) env.NODE_OPTIONS = process.env.NODE_OPTIONS.replaceAll(`${top}/`, `${place.path}/`);

  const folders = [...ancestors(place.root)].filter((folder) => isInside(place.path, folder));
  const find = (name: string): string[] =>
    folders.map((each) => join(each, name)).filter((path) => fs.existsSync(path));
  const [venv] = [...find('.venv/pyvenv.cfg'), ...find('venv/pyvenv.cfg')].map((path) => dirname(path));
  if (venv) env.VIRTUAL_ENV = venv;
  // Poetry would install into an active Conda environment.
  if (find('pyproject.toml').length > 0) env.CONDA_PREFIX = undefined;
  const programs = [...(venv ? [join(venv, 'bin')] : []), ...find('node_modules/.bin')];
  env.PATH = [...programs, env.PATH ?? []].flat().join(delimiter);
  if (find('go.mod').length + find('go.work').length > 0) env.GOWORK = find('go.work')[0] ?? 'off';
  // This outranks a shared folder that Cargo's own settings may name.
  const crate = find('Cargo.lock')[0] ?? find('Cargo.toml').at(-1);
  if (crate) env.CARGO_TARGET_DIR = join(dirname(crate), 'target');
  return env;
}

/** As for a command, but the agent's own program may be installed in the checkout, which is searched last. */
export function agentEnvironment(project: Project, place: Place): NodeJS.ProcessEnv {
  const env = isolatedEnvironment(project, place);
  const entries = [env.PATH, process.env.PATH].flatMap((list) => list?.split(delimiter) ?? []);
  return { ...env, PATH: [...new Set(entries)].join(delimiter) };
}

// An editable install adds a folder to `sys.path`, or a finder that maps each package to its folder.
const LIST_IMPORT_FOLDERS = `
import os, sys
folders = list(sys.path)
for name, module in list(sys.modules.items()):
    if name.startswith('__editable__'):
        folders += [os.path.dirname(path) for path in getattr(module, 'MAPPING', {}).values()]
print('\\n'.join(os.path.realpath(folder) for folder in folders if folder))`;

const importFolders = new WeakMap<Project, Promise<string[]>>();

/** A Python outside the checkout may have the checkout installed. The same folders of `place` are put before it. */
export async function shadowEditableInstalls(
  project: Project,
  place: Place,
  env: NodeJS.ProcessEnv,
): Promise<NodeJS.ProcessEnv> {
  const { top } = requireRepository(project);
  const listing = importFolders.get(project) ?? listImportFolders(env);
  importFolders.set(project, listing);
  const own = (await listing).filter((folder) => isInside(top, folder) && !folder.endsWith('site-packages'));
  if (own.length === 0) return env;
  const shadows = own.map((folder) => join(place.path, relative(top, folder)));
  return { ...env, PYTHONPATH: [...new Set(shadows), env.PYTHONPATH ?? []].flat().join(delimiter) };
}

function listImportFolders({ PATH = '', VIRTUAL_ENV }: NodeJS.ProcessEnv): Promise<string[]> {
  const outside = PATH.split(delimiter).filter((entry) => !VIRTUAL_ENV || !isInside(VIRTUAL_ENV, entry));
  const options = { cwd: '/', timeout: 30_000, env: { ...process.env, PATH: outside.join(delimiter), PYTHONPATH: '' } };
  return new Promise((resolve) => {
    const { execFile } = process.getBuiltinModule('node:child_process');
    execFile('python3', ['-c', LIST_IMPORT_FOLDERS], options, (error, text) =>
      resolve(error ? [] : text.trim().split('\n')),
    );
  });
}

function tryRealPath(path: string): string {
  try {
    return realPath(path);
  } catch (error) {
    if (errorCode(error) === undefined) throw error;
    return path;
  }
}
