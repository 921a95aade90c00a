// Whole runs with the real npm and git. Every package is local, so no registry is asked.
import { expect, onTestFinished, test, vi } from 'vitest';
import { withCleanRoom } from '../../../src/workspace/room/clean-room.js';
import { sandbox } from '../../support/sandbox.js';
import { sh } from '../../workflow/implement/support.js';
import { awaitFile, byIssue, jobs, night } from './overnight/night.js';

const INSTALL = 'npm install --offline --no-audit --no-fund --silent';
const ONE_TRY = { max_repairs: 0 };
const WORKSPACE = {
  '.gitignore': 'node_modules\n',
  'package.json': { private: true, workspaces: ['packages/*'], scripts: { test: 'node check.js' } },
  'packages/core/package.json': { name: '@x/core', version: '1.0.0' },
  'packages/core/index.js': 'exports.add = (a, b) => a + b;\n',
  'check.js': 'require("assert").equal(require("@x/core").add(1, 2), 3);\n',
};
const adding = (expression) => `echo 'exports.add = (a, b) => ${expression};' > packages/core/index.js`;
const results = ({ issues }) => issues.map(({ result }) => result);

test.each([undefined, '.worktrees'])(
  "a workspace's tests load the work, and neither the checkout nor the agent's packages (worktrees in %s)",
  async (worktree_base) => {
    const patchPackages = 'rm node_modules/@x/core; cp -r "$CHECKOUT/packages/core" node_modules/@x/core';
    const box = night(
      { ...jobs(3), ...WORKSPACE },
      {
        agent: byIssue({ 1: adding('a - b'), 2: `${adding('a * b')}; ${patchPackages}`, 3: adding('b + a') }),
        config: { project: { test_cmd: 'npm test' }, workflow: ONE_TRY, parallel: { worktree_base } },
      },
    );
    sh(box.root, INSTALL);
    box.commit();
    expect(results(await box.work())).toEqual(['failed', 'failed', 'done']);
    expect(box.read('packages/core/index.js')).toContain('b + a');
  },
);

test('work lands on top of a dependency that another issue has added meanwhile', async () => {
  const files = {
    '.gitignore': 'node_modules\n',
    'package.json': { name: 'app' },
    'deps/left/package.json': { name: 'left', version: '1.0.0' },
    'deps/left/index.js': '',
    'check.js':
      'for (const file of require("fs").readdirSync("src")) if (file !== "index.js") require("./src/" + file);',
  };
  const agent = byIssue({
    1: `${awaitFile('started')}; ${INSTALL} ./deps/left; echo 'require("left");' > src/left.js`,
    2: 'touch "$SCRATCH/started"; until git cat-file -e main:src/left.js; do sleep 0.2; done; echo "exports.b = 1;" > src/b.js',
  });
  const box = night(
    { ...jobs(2), ...files },
    { agent, config: { project: { test_cmd: 'node check.js' }, workflow: ONE_TRY } },
  );
  expect(results(await box.work({ workers: 2 }))).toEqual(['done', 'done']);
});

test('an edit in a submodule is sent back, and the work lands once it does without', async () => {
  const library = sandbox({ 'v.js': 'exports.v = 1;\n' });
  const agent = `echo 'exports.n = 2;' > src/n.js
    if grep -q 'inside a submodule\\|another project' "$PROMPT"; then git -C lib checkout v.js; else echo 'exports.w = 2;' >> lib/v.js; fi`;
  const box = night(jobs(1), { agent, config: { project: { test_cmd: 'node lib/v.js' } } });
  box.git('-c', 'protocol.file.allow=always', 'submodule', 'add', '--quiet', library.root, 'lib');
  box.commit();
  expect(results(await box.work())).toEqual(['done']);
  expect(box.calls()).toHaveLength(2);
});

test('ignored source holds the work, and is kept when a person lands the rest', async () => {
  const agent = 'mkdir -p src/lib; echo "exports.a = 1;" | tee src/lib/plugin.js > src/a.js';
  const box = night(
    { ...jobs(1), '.gitignore': 'lib/\n' },
    { agent, config: { project: { test_cmd: 'true' }, workflow: ONE_TRY } },
  );
  expect((await box.work()).issues).toMatchObject([{ result: 'waiting', held: [{ kind: 'unsaved' }] }]);
  expect((await box.run(['approve', 'FEAT-001'])).stderr).toContain('no commit holds src/lib/plugin.js');
  expect(box.landed()).toEqual(['FEAT-001']);
  expect(sh(box.root, 'cat .git/tiebreak/rescued/*/src/lib/plugin.js')).toBe('exports.a = 1;\n');
});

test("install scripts run without the registry's credentials, and an optional package may fail to build", async () => {
  vi.stubEnv('NPM_TOKEN', 'made-up');
  onTestFinished(() => void vi.unstubAllEnvs());
  const note = (name) => `echo "${name}:$NPM_TOKEN" >> "$INIT_CWD/seen"`;
  const manifest = { workspaces: ['a'], scripts: { postinstall: note('postinstall'), prepare: note('prepare') } };
  const box = sandbox({
    '.ll/ll-config.json': {},
    'package.json': manifest,
    'a/package.json': { name: 'a', scripts: { install: note('a') } },
  });
  await withCleanRoom({ project: await box.open() }, async (room) => {
    const seen = async () => {
      await room.checkout('HEAD');
      return (await room.run('sort -u seen')).stdout;
    };
    expect(await seen()).toBe('a:\npostinstall:\nprepare:\n');
    box.write({
      'package.json': { ...manifest, optionalDependencies: { native: 'file:native' } },
      '.npmrc': 'install-links=true\n',
      'native/package.json': { name: 'native', version: '1.0.0', scripts: { install: 'exit 1' } },
    });
    box.commit();
    expect(await seen()).toBe('a:\npostinstall:\nprepare:\n');
  });
});
