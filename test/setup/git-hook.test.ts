import { execFileSync, spawnSync } from 'node:child_process';
import { chmodSync, existsSync, readdirSync, symlinkSync } from 'node:fs';
import { delimiter } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { examineHook, examineRules } from '../../src/setup/doctor/enforcement.js';
import { init } from '../../src/setup/init/init.js';
import { sandbox } from '../support/sandbox.js';

const HOOK = '.git/hooks/pre-commit';
const HUSKY = fileURLToPath(new URL('../../node_modules/husky/bin.js', import.meta.url));
const PATH = process.env.PATH.split(delimiter)
  .filter((folder) => !existsSync(`${folder}/tiebreak`))
  .join(delimiter);
// Stands in for the program, so that these tests see how the hook calls it. `refuse` names the call that fails.
const RECORDER = '#!/bin/sh\necho "$*" >> calls\ncase "$*" in *"$refuse"*) exit 1;; esac\n';
const CHECKS = ['verify --staged', 'audit --staged'];
const SHELL_BODY = 'echo earlier >> calls\n[ "$refuse" != earlier ] || exit 1\n';

function repository(files = {}, programs = {}) {
  const box = sandbox({ 'bin/tiebreak': RECORDER, ...files });
  box.write(programs);
  for (const path of ['bin/tiebreak', ...Object.keys(programs)]) chmodSync(box.path(path), 0o755);
  const commit = (refuse = 'nothing', path = box.path('bin') + delimiter + PATH) => {
    box.write({ calls: '' });
    const env = { ...process.env, PATH: path, refuse, XDG_CONFIG_HOME: box.root };
    const { status, stderr } = spawnSync('git', ['commit', '--allow-empty', '-m', 'x'], { cwd: box.root, env });
    return { passed: status === 0, calls: box.read('calls').split('\n').slice(0, -1), stderr: String(stderr) };
  };
  return { ...box, commit, init: async (cwd = '.', input = {}) => init(await box.open({ cwd: box.path(cwd) }), input) };
}

async function expectBothRun(box) {
  await box.init();
  expect(box.commit()).toMatchObject({ passed: true, calls: [...CHECKS, 'earlier'] });
  expect([box.commit('audit').passed, box.commit('earlier').passed]).toEqual([false, false]);
  expect((await box.init()).changes).toEqual([]);
}

test('a new hook verifies, then audits, and without the program it refuses', async () => {
  const box = repository();
  await box.init();
  expect(box.commit()).toMatchObject({ passed: true, calls: CHECKS });
  expect(box.commit('verify')).toMatchObject({ passed: false, calls: [CHECKS[0]] });
  expect(box.commit('nothing', PATH)).toMatchObject({ passed: false, stderr: expect.stringMatching(/tiebreak init/) });
  box.write({ 'node_modules/tiebreak/dist/tiebreak.js': 'console.error("the dependency"); process.exit(1)' });
  expect(box.commit()).toMatchObject({ passed: false, calls: [], stderr: 'the dependency\n' });
});

describe('an existing hook still runs and still blocks', () => {
  const node = `const fs = require('fs'); fs.appendFileSync('calls', 'earlier\\n'); process.exit(+(process.env.refuse === 'earlier'))`;
  test.each([
    ['ending in exit 0', `#!/bin/sh\n${SHELL_BODY}exit 0`],
    ['ending in exec', `#!/usr/bin/env bash\nset -eu\nexec sh -c '${SHELL_BODY}'\n`],
    ['without a first line', SHELL_BODY],
    ['in another language', `#!/usr/bin/env node\n${node}`],
    ['in two languages', `#!/bin/sh\n':' //; exec node "$0" "$@"\n${node}`],
  ])('%s', (_name, script) => expectBothRun(repository({}, { [HOOK]: script })));

  test('a link to a script that goes by its own name and folder', async () => {
    const dispatch = '#!/bin/sh\n. "$(dirname "$0")/$(basename "$0").d/one"\n';
    const box = repository({}, { 'tools/dispatch': dispatch, [`${HOOK}.d/one`]: SHELL_BODY });
    symlinkSync('../../tools/dispatch', box.path(HOOK));
    await expectBothRun(box);
    expect(box.read('tools/dispatch')).toBe(dispatch);
  });

  test('in the folder that core.hooksPath names', async () => {
    const box = repository({}, { 'tools/hooks/pre-commit': `#!/bin/sh\n${SHELL_BODY}` });
    box.git('config', 'core.hooksPath', 'tools/hooks');
    await expectBothRun(box);
  });

  test('under husky, whose committed script names no path of this machine', async () => {
    const box = repository({ 'hooks/pre-commit': SHELL_BODY });
    execFileSync(process.execPath, [HUSKY, 'hooks'], { cwd: box.root, env: { PATH } });
    await expectBothRun(box);
    expect(box.read('hooks/pre-commit')).not.toMatch(/[ "']\/(?!dev\/null)/);
    expect([box.git('config', 'core.hooksPath'), existsSync(box.path(HOOK))]).toEqual(['hooks/_\n', false]);
  });

  test('of the pre-commit framework, whose own script stays as it is', async () => {
    const script = `#!/bin/sh\n# hook-impl\n"$0.legacy" || exit 1\n${SHELL_BODY}`;
    const box = repository({}, { [HOOK]: script });
    await expectBothRun(box);
    expect(box.read(HOOK)).toBe(script);
  });

  test('of lefthook, with a warning that it may be written again', async () => {
    const box = repository({}, { [HOOK]: `#!/bin/sh\ncall_lefthook() {\n${SHELL_BODY}}\ncall_lefthook\n` });
    await expectBothRun(box);
    expect(box.warnings[0].remedy).toMatch(/lefthook install/);
  });
});

test.each([
  ['hooks: [{id: tiebreak-verify}, {id: "tiebreak-audit"}]', false],
  ['- id: tiebreak-verify\n# - id: tiebreak-audit', true],
])('the pre-commit framework with %j needs lines of ours: %s', async (config, needed) => {
  const box = repository({ '.pre-commit-config.yaml': config }, { [HOOK]: '#!/bin/sh\n# hook-impl\n' });
  await box.init();
  expect(existsSync(box.path(`${HOOK}.legacy`))).toBe(needed);
});

test('a hook that is not executable is kept, and stays off', async () => {
  const box = repository();
  box.write({ [HOOK]: SHELL_BODY });
  await box.init();
  expect(box.commit()).toMatchObject({ passed: true, calls: CHECKS });
  expect(box.read('.git/hooks.before-tiebreak/pre-commit')).toBe(SHELL_BODY);
});

test('husky that is not installed yet gets the lines, and a warning', async () => {
  const box = repository({ 'package.json': { scripts: { prepare: 'husky && tsc' } } });
  await box.init();
  expect(box.read('.husky/pre-commit')).toContain('audit --staged');
  expect(box.warnings[0].message).toMatch(/husky is not installed/);
});

test('a hooks folder outside the repository is left alone', async () => {
  const [box, shared] = [repository(), sandbox({}, { git: false })];
  box.git('config', 'core.hooksPath', shared.root);
  await box.init();
  expect([readdirSync(shared.root), box.warnings[0].message]).toEqual([[], expect.stringMatching(/outside/)]);
});

test('projects in subfolders are each checked, on the branches that have them', async () => {
  const box = repository({ "it's $a/.ll/ll-config.json": {} });
  box.write({ 'b/.ll/ll-config.json': {} });
  await box.init("it's $a");
  await box.init('b');
  const calls = (folder) => CHECKS.map((check) => `-C ./${folder} ${check}`);
  expect(box.commit().calls).toEqual([...calls('b'), ...calls("it's $a")]);
  box.git('clean', '-fdq', 'b');
  expect(box.commit().calls).toEqual(calls("it's $a"));
});

test('from a worktree it installs the hook that all of them share', async () => {
  const box = repository();
  box.git('worktree', 'add', '--quiet', 'other');
  await box.init('other');
  expect(box.commit().calls).toEqual(CHECKS);
});

test('doctor names a missing hook, a hook without a program, and rules out of sync', async () => {
  const box = repository({ '.ll/decisions.d/a.json': { id: 'a', rule: 'A rule', enforcement: 'required' } });
  const messages = async (examine) => (await examine(await box.open({ env: {} }))).findings.map((each) => each.message);
  expect(await messages(examineRules)).toEqual(['its rules are not those of the log']);
  await box.init('.', { hook: false });
  expect(await messages(examineRules)).toEqual([]);
  expect(await messages(examineHook)).toEqual([expect.stringMatching(/^no pre-commit hook/)]);
  await box.init();
  expect(await messages(examineHook)).toEqual([expect.stringMatching(/cannot find Tiebreak/)]);
});
