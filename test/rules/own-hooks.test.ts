import { spawnSync } from 'node:child_process';
import { readFileSync, utimesSync } from 'node:fs';
import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.js';

const own = (path) => new URL(`../../${path}`, import.meta.url);
const INSTALL = `await (await import(${JSON.stringify(own('scripts/git-hooks.mjs'))})).installGitHooks()`;

function install(box, env = {}) {
  const options = { cwd: box.root, encoding: 'utf8', env: { PATH: process.env.PATH, ...env } };
  const { status, stderr } = spawnSync(process.execPath, ['--input-type=module', '-e', INSTALL], options);
  return { status, stderr, hooksPath: /hooksPath = (.*)/.exec(box.read('.git/config'))?.[1] };
}

test('after an install in a checkout, each commit is checked by a current build', () => {
  const log = (text) => `require('fs').appendFileSync('calls', ${text} + ';');`;
  const box = sandbox({
    'hooks/pre-commit': readFileSync(own('hooks/pre-commit')),
    'dist/tiebreak.js': `${log('process.argv.slice(2).join(" ")')} process.exit(+(process.argv[2] === process.env.refuse))`,
    'scripts/build.mjs': `import fs from 'fs'; fs.appendFileSync('calls', 'build;'); fs.writeFileSync('dist/THIRD-PARTY-NOTICES.txt', '')`,
    ...{ 'src/a.ts': '', 'schemas/a.json': {}, 'package.json': {}, 'package-lock.json': {} },
  });
  const commit = (refuse = '') => {
    box.write({ calls: '' });
    const env = { ...process.env, refuse, HUSKY: '1', XDG_CONFIG_HOME: box.root };
    return [spawnSync('git', ['commit', '--allow-empty', '-m', 'x'], { cwd: box.root, env }).status, box.read('calls')];
  };
  expect(install(box, { npm_command: 'ci', npm_config_local_prefix: box.root }).hooksPath).toBe('hooks/_');
  expect(commit('verify')).toEqual([1, 'build;verify --staged;']);
  expect(commit()).toEqual([0, 'verify --staged;audit --staged;']);
  utimesSync(box.path('dist/THIRD-PARTY-NOTICES.txt'), 1, 1);
  expect(commit('audit')).toEqual([1, 'build;verify --staged;audit --staged;']);
});

test('an install as a dependency sets up no hooks, and no failure breaks an install', () => {
  const box = sandbox({ 'app/package.json': {}, hooks: 'a file where the folder should be' });
  for (const env of [
    { npm_config_local_prefix: box.path('app') },
    { _PACOTE_NO_PREPARE_: 'git+file:///clone' },
    { npm_config_global: 'true' },
    { npm_command: 'pack' },
    { GIT_DIR: box.path('.git') },
  ]) {
    expect(install(box, env)).toEqual({ status: 0, stderr: '', hooksPath: undefined });
  }
  expect(install(box)).toMatchObject({ status: 0, stderr: expect.stringMatching(/not set up.*ENOTDIR/) });
  box.git('config', 'core.hooksPath', 'mine');
  expect(install(box)).toEqual({ status: 0, stderr: expect.stringContaining('names mine'), hooksPath: 'mine' });
});
