import { expect, test } from 'vitest';
import { planSetUp } from '../../src/workspace/install/plan.js';
import { readTreeFiles } from '../../src/workspace/install/tree-files.js';
import { sandbox } from '../support/sandbox.js';

const PACKAGE = { dependencies: { left: '1' } };
const BUILT = '[build-system]\n[project]\nname = "a"\n';

async function plan(box, folder = '.') {
  const project = await box.open({ cwd: box.path(folder), exactRoot: true });
  return planSetUp(project, await readTreeFiles(project, 'HEAD', box.root));
}

const describeCommands = (commands) => commands.map(({ folder, line }) => `${folder}: ${line}`).join('\n');

test.each([
  [{ 'package.json': {} }, /^$/],
  [{ 'package.json': PACKAGE, 'package-lock.json': '' }, /^\.: npm ci /],
  [{ 'package.json': `\uFEFF${JSON.stringify(PACKAGE)}` }, /npm install --no-package-lock/],
  [{ 'package.json': { workspaces: ['./p/*'] }, 'p/a/package.json': {} }, /^\.: npm install/],
  [{ 'package.json': PACKAGE, 'pnpm-lock.yaml': '' }, /pnpm install --frozen-lockfile/],
  [{ 'package.json': PACKAGE, 'yarn.lock': '' }, /yarn install --frozen-lockfile/],
  [{ 'package.json': { packageManager: 'yarn@4.1.0' }, 'yarn.lock': '' }, /yarn install --immutable/],
  [{ 'package.json': PACKAGE, 'bun.lock': '' }, /bun install --frozen-lockfile/],
  [{ 'uv.lock': '', 'pyproject.toml': '[dependency-groups]\ntests = []\ndocs = []' }, /uv sync --quiet --group tests$/],
  [{ 'pyproject.toml': '[tool.poetry.group.test]\noptional = true' }, /poetry install --no-interaction --with test$/],
  [
    { 'pyproject.toml': `${BUILT}[project.optional-dependencies]\ntest = []\ngpu = []` },
    /-m venv .venv && .* -e '.\[test\]'$/,
  ],
  [{ 'setup.py': 'setup(extras_require={"dev": ["a"]})' }, /-e '.\[dev\]'$/],
  [{ 'pyproject.toml': `${BUILT}[dependency-groups]\ndev = [{include-group = "x"}]\nx = ["a>=1"]` }, /-e \. 'a>=1'$/],
  [{ 'pyproject.toml': BUILT, 'tox.ini': '[testenv]\ndeps =\n  mock\n  py27: old\ncommands = x' }, /-e \. mock$/],
  [
    { 'requirements.txt': '', 'requirements/test.txt': '', 'docs/requirements.txt': '' },
    /quiet -r requirements.txt -r requirements\/test.txt$/,
  ],
  [{ 'pyproject.toml': '[tool.ruff]' }, /^$/],
  [{ 'go.mod': 'module a\nrequire b v1.0.0' }, /^\.: go mod download$/],
  [{ 'Cargo.toml': '' }, /^\.: cargo fetch$/],
  [{ 'pom.xml': '', mvnw: '' }, /^\.: \.\/mvnw .*dependency:resolve$/],
  [{ 'build.gradle.kts': '' }, /^\.: gradle .*dependencies$/],
])('the set-up of %j', async (files, expected) => {
  expect(describeCommands((await plan(sandbox(files))).install)).toMatch(expected);
});

test.each([
  [{ 'package.json': { workspaces: ['app'] }, 'app/package.json': PACKAGE }, /^\.: npm/],
  [{ 'package.json': PACKAGE, 'app/package.json': PACKAGE }, /^app: npm/],
  [{ 'pnpm-workspace.yaml': 'packages: ["*"]', 'app/package.json': PACKAGE }, /^\.: pnpm/],
  [{ 'Cargo.toml': '[workspace]', 'app/Cargo.toml': '' }, /^\.: cargo/],
  [{ 'pyproject.toml': '[tool.uv.workspace]', 'app/pyproject.toml': BUILT }, /^\.: uv sync --quiet --all-packages/],
])('a project below the top is set up with its workspace: %j', async (files, expected) => {
  expect(describeCommands((await plan(sandbox(files), 'app')).install)).toMatch(expected);
});

test('the folders and Python tools that the commands name are set up too', async () => {
  const project = { test_cmd: 'pytest && cd web && npm test' };
  const box = sandbox({ '.ll/ll-config.json': { project }, 'requirements.txt': '', 'web/package.json': PACKAGE });
  expect(describeCommands((await plan(box)).install)).toMatch(/^\.: .* -r requirements.txt pytest\nweb: npm install/);
});

test('a configured pip installs into an environment of its own', async () => {
  const box = sandbox({ '.ll/ll-config.json': { workflow: { setup_cmd: 'pip install -e .' } }, 'setup.py': '' });
  const { install, copiesSource } = await plan(box);
  expect(describeCommands(install)).toMatch(/-m venv .venv\n\.: pip install -e \.$/);
  expect(copiesSource).toBe(false);
});

test('the key changes with what the install reads, and not with other source', async () => {
  const manifest = { dependencies: { left: 'file:left' }, scripts: { postinstall: 'node tools/fix.js' } };
  const box = sandbox({ 'package.json': manifest });
  const changesKey = async (path) => {
    const { key } = await plan(box);
    box.write({ [path]: 'changed' });
    box.commit();
    return (await plan(box)).key !== key;
  };
  for (const path of ['left/index.js', 'tools/fix.js', 'patches/a.patch', '.npmrc'])
    expect(await changesKey(path), path).toBe(true);
  expect(await changesKey('src/a.js')).toBe(false);
});
