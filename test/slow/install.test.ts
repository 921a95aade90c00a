// Needs the npm registry. It tests the last commit, not the working tree.
import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.js';
import { blocksOf, walkThrough } from '../support/walk.js';

const checkout = fileURLToPath(new URL('../..', import.meta.url));
// Without npm's own variables and this checkout's programs on the PATH, as in a newcomer's shell.
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(npm_|NODE_ENV$|VITEST)/.test(name)));
env.PATH = env.PATH.split(':')
  .filter((folder) => !folder.includes('node_modules'))
  .join(':');
const shell = (cwd, command, ...args) => execFileSync(command, args, { cwd, env, encoding: 'utf8', stdio: 'pipe' });

function expectWorks(box) {
  const program = (name, ...args) => shell(box.root, box.path(`node_modules/.bin/${name}`), ...args);
  program('tiebreak', 'init', '--yes');
  program('ll-issues', 'create', '--type', 'BUG', '--title', 'Totals are wrong');
  const script = `import { openProject, run } from 'tiebreak'; console.log((await run(await openProject())).issues[0].result)`;
  expect(shell(box.root, 'node', '--input-type=module', '-e', script)).toBe('not_ready\n');
  expect(program('tiebreak', 'status')).toContain('BUG-001');
  walkThrough({ ...env, PATH: `${box.path('node_modules/.bin')}:${env.PATH}` });
}

function expectTypes(box) {
  shell(box.root, 'npm', 'install', '--save-dev', '@types/node@20');
  const wrong = "// @ts-expect-error\nawait run(project, { until: 'never' });\n";
  box.write({ 'example.mts': blocksOf('library.md', 'js')[0] + wrong });
  const flags = ['--noEmit', '--strict', '--module', 'nodenext', '--target', 'es2023'];
  expect(shell(box.root, `${checkout}node_modules/.bin/tsc`, ...flags, 'example.mts')).toBe('');
}

test('in a fresh clone, npm start alone runs the example and prints a command that answers its question', () => {
  const box = sandbox({}, { git: false });
  shell(box.root, 'git', 'clone', '--quiet', checkout, 'clone');
  const output = shell(box.path('clone'), 'npm', 'start');
  expect(output).toContain('1 done, 2 waiting');
  expect(shell(box.root, 'sh', '-c', output.trim().split('\n').at(-1))).toContain('no longer flagged');
});

test('it works when installed from a tarball', () => {
  const box = sandbox({ 'package.json': {}, '.gitignore': 'node_modules\n' });
  shell(box.root, 'npm', 'pack', `git+${pathToFileURL(checkout)}`);
  const tarball = readdirSync(box.root).find((name) => name.endsWith('.tgz'));
  shell(box.root, 'npm', 'install', '--ignore-scripts', `./${tarball}`);
  expectWorks(box);
  expectTypes(box);
});

test('it works when installed from a git URL', () => {
  const box = sandbox({ 'package.json': {}, '.gitignore': 'node_modules\n' });
  shell(box.root, 'npm', 'install', `git+${pathToFileURL(checkout)}`);
  expectWorks(box);
});

test('it works when installed globally from a git URL, as the pre-commit framework does it', () => {
  const box = sandbox();
  // Another prefix would also move npm's global settings, such as its registry.
  const settings = shell(box.root, 'npm', 'config', 'get', 'globalconfig').trim();
  const flags = ['--global', '--install-links', `--prefix=${box.path('env')}`, `--globalconfig=${settings}`];
  shell(box.root, 'npm', 'install', ...flags, `git+${pathToFileURL(checkout)}`);
  expect(shell(box.root, box.path('env/bin/tiebreak'), 'verify', '--staged')).toBe('');
  expect(box.read('.git/config')).not.toContain('hooksPath');
});
