import { copyFileSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { coupling, exception, levels, places, repository, rule, states } from './fixtures.js';

const EVAL = { forbid_code: 'eval($$$)', example: 'eval(text)' };
const FILLER = Array.from({ length: 12 }, (_, index) => `export const value${index} = ${index};\n`).join('');

describe('forbid_dependency', () => {
  test('a new package counts, and a bump, a move or a workspace does not', async () => {
    const box = repository({
      ...rule('R', { forbid_dependency: ['*'] }),
      'package.json': { dependencies: { a: '1' } },
      'requirements.txt': 'Flask_Login==1\n',
      'go.mod': 'module m\nrequire a.io/b/v2 v2.0.0\n',
    });
    box.write({
      'package.json': { devDependencies: { a: '2', own: 'workspace:*' } },
      'requirements.txt': '',
      'pyproject.toml': '[project]\ndependencies = ["flask-login>=2"]\n',
      'go.mod': 'module m\nrequire a.io/b/v3 v3.0.0\n',
    });
    expect(states(await box.audit())).toEqual({ R: 'passed' });
    box.write({ 'tool/Cargo.toml': '[dependencies]\nserde = "1"\n' });
    const { findings } = await box.audit();
    expect(findings).toMatchObject([{ path: 'tool/Cargo.toml', line: 2, detail: 'it adds the dependency serde' }]);
  });

  test('a name is matched whole, and through an alias', async () => {
    const box = repository({
      ...rule('R', { forbid_dependency: ['redis', '@aws-sdk/*', 'jedis'] }),
      'package.json': {},
    });
    box.write({
      'package.json': { dependencies: { 'redis-mock': '1', cache: 'npm:redis@4', '@aws-sdk/s3': '1' } },
      'build.gradle': "dependencies { api 'redis.clients:jedis:5' }",
    });
    const details = (await box.audit()).findings.map(({ detail }) => detail.split(' ').at(-1));
    expect(details.sort()).toEqual(['@aws-sdk/s3', 'redis', 'redis.clients:jedis']);
  });

  test('a broken manifest is not passed, and mending it adds nothing', async () => {
    const box = repository({
      ...rule('R', { forbid_dependency: ['*'] }),
      'package.json': { dependencies: { a: '1' } },
    });
    box.write({ 'package.json': '{ "dependencies": { "a": "1", } }' });
    expect(states(await box.audit())).toEqual({ R: 'not_checkable' });
    box.commit();
    box.write({ 'package.json': { dependencies: { a: '1' } } });
    expect(states(await box.audit())).toEqual({ R: 'passed' });
  });
});

describe('forbid_import', () => {
  test('a module and its subpaths, in every language, staged or committed', async () => {
    const box = repository(rule('R', { forbid_import: ['redis', 'go-redis'] }));
    box.stage({
      'a.ts': "import 'redis-mock';\nimport type { A } from 'redis/lib/a';\n",
      'a.py': 'import redistribute\nfrom redis.asyncio import Redis\n',
      'a.go': 'package a\nimport "github.com/redis/go-redis/v9"\n',
      'A.java': 'package a;\nimport redis.clients.jedis.Jedis;\n',
      'a.rs': '// redis::no\nfn f() { redis::cmd("GET"); }\n',
      'notes.md': "import 'redis'\n",
    });
    const expected = ['A.java:2', 'a.go:2', 'a.py:2', 'a.rs:2', 'a.ts:2'];
    expect(places(await box.audit({ staged: true }))).toEqual(expected);
    box.commit();
    expect(places(await box.audit({ base: 'HEAD~' }))).toEqual(expected);
    expect(places(await box.audit())).toEqual([]);
    expect(places(await box.audit({ all: true }))).toEqual(expected);
  });

  test('a layer rule follows paths and aliases, and ! lets an index through', async () => {
    const box = repository({
      ...rule('R', { paths: ['src'], forbid_import: ['src/db', '!src/db/index.ts'] }),
      'tsconfig.json': { compilerOptions: { paths: { '@/*': ['./src/*'] } } },
      'src/db/pool.ts': '',
    });
    box.write({
      'src/db/index.ts': "export * from './pool.js';\n",
      'src/ui/a.ts': "import '../db';\nimport '../db/pool.js';\nawait import('@/db/pool');\n",
      'scripts/a.ts': "import '../src/db/pool.js';\n",
    });
    expect(places(await box.audit())).toEqual(['src/ui/a.ts:2', 'src/ui/a.ts:3']);
  });

  test('a rule about a part of the forbidden folder binds that part', async () => {
    const box = repository({
      ...rule('R', { paths: ['src/base'], forbid_import: ['src/**', '!src/base'] }),
      'src/b.ts': '',
    });
    box.write({ 'src/base/a.ts': "import '../b.js';\nimport './c.js';\n", 'src/base/c.ts': '' });
    expect(places(await box.audit())).toEqual(['src/base/a.ts:1']);
  });

  test('an old import stays old when it is edited, or either file is renamed', async () => {
    const box = repository({
      ...rule('R', { paths: ['ui'], forbid_import: ['db'] }),
      'db/pool.ts': FILLER,
      'ui/a.ts': `import { a } from '../db/pool';\n${FILLER.replaceAll('value', 'other')}`,
    });
    const rest = FILLER.replaceAll('value', 'other');
    box.git('mv', 'db/pool.ts', 'db/client.ts');
    box.git('mv', 'ui/a.ts', 'ui/b.ts');
    box.write({ 'ui/b.ts': `import { a, b } from "../db/client.js";\n${rest}` });
    expect(states(await box.audit())).toEqual({ R: 'passed' });
    box.write({ 'db/other.ts': '', 'ui/b.ts': `import '../db/other';\nimport { a } from '../db/client';\n${rest}` });
    expect(places(await box.audit())).toEqual(['ui/b.ts:1']);
  });

  test('an exception lifts it', async () => {
    const box = repository({ ...rule('R', { forbid_import: ['redis'] }), ...exception('E', 'R', { paths: ['a.js'] }) });
    box.write({ 'a.js': "require('redis');\n" });
    expect(states(await box.audit())).toEqual({ R: 'excepted' });
  });
});

test('forbid_code finds the new call among old ones, however those are laid out', async () => {
  const box = repository({ ...rule('R', EVAL), 'a.js': "eval('a');\n" });
  box.write({ 'a.js': '// eval(c)\neval(b);\neval(\n  "a",\n);\n' });
  expect(places(await box.audit())).toEqual(['a.js:2']);
});

test('in a change too large to parse every file, no violation is missed', async () => {
  const box = repository({ ...rule('I', { forbid_import: ['db'] }), ...rule('C', EVAL), 'db/pool.js': '' });
  box.write({
    ...Object.fromEntries(Array.from({ length: 200 }, (_, index) => [`many/${index}.js`, "import './0.js';\n"])),
    'a.js': "import(/* lazily */ './db/pool');\n",
    'b.js': "// import './db/pool'; eval(1)\n",
    'c.js': 'eval(1);\n',
    'd.py': 'import db\n',
  });
  expect(places(await box.audit())).toEqual(['a.js:1', 'c.js:1', 'd.py:1']);
});

test('frozen paths may not be changed, added to, deleted or left', async () => {
  const box = repository({
    ...rule('R', { frozen: true, paths: ['m'] }),
    'm/1': '1',
    'm/2': '2',
    'm/3': FILLER,
    other: '',
  });
  box.write({ other: 'x' });
  expect(states(await box.audit())).toEqual({ R: 'passed' });
  box.git('rm', '-q', 'm/2');
  box.git('mv', 'm/3', 'three');
  box.write({ 'm/1': 'one', 'm/4': '4' });
  expect((await box.audit()).findings.map(({ path }) => path).sort()).toEqual(['m/1', 'm/2', 'm/3', 'm/4']);
});

describe('rules do not fail open', () => {
  test.each([
    ['does not parse', 'a.js', 'function ( {\n', 'not_checkable'],
    ['has no parser and holds the name', 'a.kt', 'import redis.Client\n', 'not_checkable'],
    ['is UTF-16', 'a.js', Buffer.from("\ufeffimport 'redis';\n", 'utf16le'), 'violated'],
    ['is UTF-16 without a mark', 'a.js', Buffer.from("import 'redis';\n", 'utf16le'), 'violated'],
  ])('a file that %s is not passed', async (_name, path, text, state) => {
    const box = repository(rule('R', { forbid_import: ['redis'] }));
    box.write({ [path]: text });
    const report = await box.audit();
    expect([states(report).R, report.findings[0].path]).toEqual([state, path]);
  });

  test.each([{ forbid: 'eval' }, EVAL])('a file that is renamed out of %o is still judged', async (check) => {
    const box = repository({ ...rule('R', { ...check, paths: ['src'] }), 'src/a.js': FILLER, 'src/b.js': '' });
    box.git('mv', 'src/a.js', 'a.js');
    expect((await box.audit()).rules).toMatchObject([
      { state: 'not_checkable', why: expect.stringContaining('out of the rule') },
    ]);
    box.write({ 'a.js': `${FILLER}eval(1);\n` });
    expect((await box.audit()).findings[0]).toMatchObject({ level: 'error', path: 'a.js', line: 13 });
  });

  test('a glob that matches no file is not passed', async () => {
    const box = repository({
      ...rule('typo', { forbid: 'x', paths: ['src', 'scr/**'] }),
      ...rule('target', { forbid_import: ['scr/db/**'] }),
      ...rule('manifest', { forbid_dependency: ['*'], forbid_import: ['x'], paths: ['src'] }),
      ...rule('sound', { forbid_import: ['lodash/fp', '@aws-sdk/*', 'src/a'], paths: ['src/**'] }),
      ...coupling('coupling', 'scr/**', ['docs']),
      'src/a.js': '',
    });
    expect(Object.fromEntries((await box.audit()).rules.map(({ id, state, why }) => [id, why ?? state]))).toEqual({
      typo: 'no file matches scr/**',
      target: 'no file matches scr/db/**',
      manifest: 'no manifest is under src',
      sound: 'passed',
      coupling: 'no file matches scr/**',
    });
  });

  test('a pattern that misses its example blocks, and a check from a later version is named', async () => {
    const box = repository({
      ...rule('R', { ...EVAL, forbid_code: 'eval((' }),
      ...rule('L', { forbid: 'zzz', forbid_cycles: true }),
    });
    box.write({ 'a.js': 'f();\n' });
    const report = await box.audit();
    expect([states(report), levels(report)]).toEqual([{ R: 'broken', L: 'not_checkable' }, ['R error', 'L warning']]);
  });

  test('a command gives one verdict on a change, whether that is staged or committed', async () => {
    const diffs = {
      base: 'git diff "$TIEBREAK_BASE" -- src',
      head: 'git diff HEAD -- src',
      cached: 'git -c color.ui=never -C src diff --cached a.js',
      index: 'git diff-index -p --cached HEAD',
      script: 'sh changes.sh',
    };
    const rules = Object.entries(diffs).map(([id, diff]) => rule(id, { command: `! ${diff} | grep -q '^+.*TODO'` }));
    const box = repository({
      ...Object.assign({}, ...rules),
      ...rule('needs', { command: 'git diff --staged --name-only | grep -q NEWS' }),
      ...rule('nested', { command: 'cd "$(mktemp -d)" && git init -q && git diff --cached --quiet && rm -r "$PWD"' }),
      'changes.sh': 'git --no-pager diff HEAD\n',
    });
    const violated = Object.fromEntries(Object.keys(diffs).map((id) => [id, 'violated']));
    const expected = { ...violated, needs: 'passed', nested: 'passed' };
    box.stage({ 'src/a.js': '// TODO\n', NEWS: 'a\n' });
    expect(states(await box.audit({ staged: true }))).toEqual(expected);
    box.commit();
    expect(states(await box.audit({ base: 'HEAD~' }))).toEqual(expected);
  });

  test('a command that compares two commits sees them as they are', async () => {
    const box = repository({
      ...rule('range', { command: 'git diff --quiet HEAD~...HEAD' }),
      ...rule('pair', { command: 'git diff --quiet "$TIEBREAK_BASE" HEAD' }),
    });
    box.stage({ 'src/a.js': '' });
    box.commit();
    expect(states(await box.audit({ base: 'HEAD~' }))).toEqual({ range: 'violated', pair: 'violated' });
  });

  test('a command sees the index that a hook is given, as under `git commit -a`', async () => {
    const box = repository({ ...rule('R', { command: 'git diff --cached --quiet' }), 'a.js': '' });
    box.write({ 'a.js': '// TODO\n' });
    box.git('add', 'a.js');
    copyFileSync(box.path('.git/index'), box.path('.git/next-index'));
    box.git('reset', '-q');
    vi.stubEnv('GIT_INDEX_FILE', '.git/next-index');
    const report = await box.audit({ staged: true }).finally(() => vi.unstubAllEnvs());
    expect(states(report)).toEqual({ R: 'violated' });
  });

  test.each([
    ['.ll/decisions.yaml', '- id: R\n  enforcement: required\n  enforcement: advisory\n', 'enforcement', 3],
    ['.ll/decisions.yaml', '- id: R\n  check:\n    forbid: a\n    "forbid": b\n', 'forbid', 4],
    [
      '.ll/decisions.d/R.json',
      '{"id": "R", "rule": "\\"id\\": {", "x": {"id": 1},\n"check": {"forbid": "a", "forb\\u0069d": "b"}}',
      'forbid',
      2,
    ],
  ])('a key given twice in %s fails verify, also from the cache', async (path, text, key, line) => {
    const box = repository({ [path]: text });
    for (const more of ['', '\n']) {
      box.write({ [path]: text + more });
      const { code, stdout, stderr } = await box.run(['verify']);
      expect([code, stdout + stderr]).toEqual([
        1,
        expect.stringMatching(`line ${line}: .*the key ${key} is given twice`),
      ]);
    }
  });
});

test('the agent hook blocks a forbidden import, dependency or frozen path, but not a half-written file', async () => {
  const box = repository({
    ...rule('R', { forbid_import: ['redis', 'src/db'], forbid_dependency: ['redis'] }),
    ...rule('F', { frozen: true, paths: ['vendor'] }),
    'src/db/index.js': '',
    'old.js': "import 'redis';\n",
  });
  const write = async (path, content) => {
    const input = JSON.stringify({ tool_name: 'Write', tool_input: { file_path: box.path(path), content } });
    return (await box.run(['hook', 'pre-tool-use'], { input })).code;
  };
  expect(await write('src/a.js', "import './db';\n")).toBe(2);
  expect(await write('package.json', '{"dependencies": {"redis": "4"}}')).toBe(2);
  expect(await write('vendor/a.txt', 'x')).toBe(2);
  expect(await write('old.js', "import { a } from 'redis';\n")).toBe(0);
  expect(await write('src/a.js', 'function half( {\n')).toBe(0);
});

test('the parser loads only for a changed file under a rule that reads code', async () => {
  const spy =
    "process.on('exit', () => console.error(Object.keys(require.cache).filter((path) => path.includes('@ast-grep')).length));";
  const box = repository({
    'spy.cjs': spy,
    'src/a.js': '',
    ...rule('R', { forbid: 'x' }),
    ...rule('D', { forbid_dependency: ['*'] }),
  });
  const loaded = async () =>
    Number((await box.run(['audit', '--staged'], { env: { NODE_OPTIONS: '--require ./spy.cjs' } })).stderr);
  box.stage({ 'src/a.js': 'f();\n', 'package.json': {} });
  expect(await loaded()).toBe(0);
  box.stage(rule('elsewhere', { ...EVAL, paths: ['spy.cjs'] }));
  expect(await loaded()).toBe(0);
  box.stage(rule('here', EVAL));
  expect(await loaded()).toBeGreaterThan(0);
});
