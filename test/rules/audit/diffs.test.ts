import { renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { coupling, exception, levels, NO_DEBUG, pathOf, places, repository, rule, states } from './fixtures.js';

const OLD = 'one\ndebug(old)\nthree\nfour\n';

test('finds only added lines, alike on disk, staged and committed, whatever the names and git settings', async () => {
  const before = { 'edited.js': OLD, 'moved.js': `${OLD}m\n`, 'gone.js': 'debug(1)', 'crlf.js': `${OLD}c\n` };
  const box = repository({ ...NO_DEBUG, ...before, '.gitattributes': '*.js -diff\n', '.gitignore': 'out/\n' });
  const settings = { noprefix: true, external: 'false', renames: false, interHunkContext: 9, algorithm: 'patience' };
  for (const [key, value] of Object.entries(settings)) box.git('config', `diff.${key}`, String(value));
  box.git('config', 'color.ui', 'always');
  const odd = ['-dash.js', 'a "b"\tc\nd.js', 'é ü.js', ':(top)*.js'];
  box.write({
    ...Object.fromEntries(odd.map((name) => [name, '++ b/x\ndebug(2)'])),
    'edited.js': `${OLD}debug(new)\n`,
    'crlf.js': `${OLD}c\ndebug(3)\n`.replaceAll('\n', '\r\n'),
    'wide.js': Buffer.from('\ufeffa\r\ndebug(4)\r\n'),
    'image.png': Buffer.from('\0\x01\x02\x03\0debug(5)'),
    'out/ignored.js': 'debug(6)',
    '.issues/bugs/P1-BUG-001-x.md': 'Remove debug(7)',
  });
  renameSync(box.path('moved.js'), box.path('there.js'));
  rmSync(box.path('gone.js'));
  symlinkSync('edited.js', box.path('link.js'));
  const expected = [...odd.map((name) => `${name}:2`), 'edited.js:5', 'crlf.js:6', 'wide.js:2'].sort();

  const status = box.git('status', '--porcelain');
  expect(places(await box.audit())).toEqual(expected);
  expect(box.git('status', '--porcelain')).toBe(status);
  expect(places(await box.audit({ staged: true }))).toEqual([]);
  box.stage();
  box.write({ 'edited.js': OLD });
  expect(places(await box.audit({ staged: true }))).toEqual(expected);
  box.git('commit', '-qm', 'Change');
  expect(places(await box.audit({ base: 'HEAD~1' }))).toEqual(expected);
  expect(box.warnings).toEqual([{ message: expect.stringContaining('edited.js') }]);
});

test.each([
  ['with a mark', Buffer.from('\ufeffclean()\n', 'utf16le')],
  ['without one', Buffer.from('clean()\n', 'utf16le')],
  ['in big-endian order', Buffer.from('clean()\n', 'utf16le').swap16()],
])('UTF-16 source %s cannot be read, so it does not pass', async (_, saved) => {
  const box = repository(NO_DEBUG);
  box.stage({ 'wide.js': saved });
  for (const staged of [false, true]) {
    const { ok, findings } = await box.audit({ staged });
    expect([ok, JSON.stringify(findings)]).toEqual([false, expect.stringMatching(/iconv -f UTF-16/)]);
  }
});

test('a byte that is not UTF-8 hides nothing in source code', async () => {
  const box = repository(NO_DEBUG);
  box.write({ 'old.js': Buffer.from('// caf\xe9\ndebug(1)\n', 'latin1') });
  expect(places(await box.audit())).toEqual(['old.js:2']);
});

// Other systems refuse such a name.
test.runIf(process.platform === 'linux')('a name that is not UTF-8 hides nothing', async () => {
  const box = repository(NO_DEBUG);
  writeFileSync(Buffer.concat([Buffer.from(box.path('caf')), Buffer.from([0xe9])]), 'debug()');
  expect(places(await box.audit())).toEqual(['caf\ufffd:1']);
});

test("a rule's own words in an agent's file do not break it", async () => {
  const box = repository(NO_DEBUG);
  box.write({ 'AGENTS.md': '<!-- tiebreak:rules -->\n- Never debug()\n<!-- /tiebreak:rules -->\n\nCall debug()\n' });
  expect(places(await box.audit())).toEqual(['AGENTS.md:5']);
});

test('a file that moves in under a rule is new to it', async () => {
  const box = repository({ ...rule('R', { forbid: 'debug', paths: ['src/'] }), 'lab/a.js': OLD, 'src/b.js': '' });
  box.git('mv', 'lab/a.js', 'src/a.js');
  expect(places(await box.audit({ staged: true }))).toEqual(['src/a.js:2']);
});

test('a project in a subfolder of a repository with no commits is judged alone', async () => {
  const files = { [`app/${pathOf('R')}`]: NO_DEBUG[pathOf('R')], 'app/a.js': 'debug()', 'other/b.js': 'debug()' };
  const box = repository({ ...files, 'app/.ll/ll-config.json': {} }, { git: false });
  rmSync(box.path('.ll'), { recursive: true });
  box.git('init', '-q');
  const open = { cwd: box.path('app') };
  expect(places(await box.audit({ open }))).toEqual(['a.js:1']);
  box.stage();
  expect(places(await box.audit({ open, staged: true }))).toEqual(['a.js:1']);
  const { stdout } = await box.run(['audit', '--format', 'github'], { cwd: 'app' });
  expect(stdout).toMatch(/^::error file=app\/a\.js,line=1,/);
});

test("a range starts where the branch left its base, and a merge is not blamed for the other side's lines", async () => {
  const box = repository({ ...NO_DEBUG, 'a.js': OLD });
  box.git('branch', 'work');
  box.write({ 'a.js': 'one\n', 'theirs.js': 'debug()' });
  box.commit();
  box.git('switch', '-q', 'work');
  box.write({ 'ours.js': 'debug(ours)' });
  box.commit();
  expect(places(await box.audit({ base: 'main' }))).toEqual(['ours.js:1']);
  expect(places(await box.audit({ base: 'work..main' }))).toEqual(['theirs.js:1']);
  box.git('merge', '--no-commit', 'main');
  box.stage({ 'theirs.js': 'debug()\ndebug(slipped in)' });
  expect(places(await box.audit({ staged: true }))).toEqual(['theirs.js:2']);
  for (const base of ['nowhere', '--all', '']) await expect(box.audit({ base })).rejects.toThrow('not a revision');
});

test('an unstaged rule binds a commit; an unstaged exception or retirement does not count, and says so', async () => {
  const box = repository({});
  box.stage({ 'a.js': 'debug()' });
  box.write(NO_DEBUG);
  expect((await box.audit({ staged: true })).ok).toBe(false);
  box.stage();
  box.write({ ...exception('E', 'R', { paths: ['a.js'] }), ...rule('R', { forbid: 'x' }, { status: 'deprecated' }) });
  const [{ level, hints }] = (await box.audit({ staged: true })).findings;
  expect([level, ...hints]).toEqual(['error', ...['R', 'E'].map((id) => expect.stringContaining(`add ${pathOf(id)}`))]);
  box.stage(NO_DEBUG);
  expect(states(await box.audit({ staged: true }))).toEqual({ R: 'excepted' });
});

test('a change that retires the rule it breaks passes, with warnings', async () => {
  const box = repository(NO_DEBUG);
  box.write({ ...rule('S', undefined, { supersedes: 'R', enforcement: 'advisory' }), 'a.js': 'debug()' });
  const report = await box.audit();
  expect([report.ok, levels(report), states(report)]).toEqual([
    true,
    ['R warning', 'R warning'],
    { S: 'not_checkable' },
  ]);
});

test('an unreadable log refuses, but only where it is part of what is judged', async () => {
  const box = repository(NO_DEBUG);
  box.write({ [pathOf('bad')]: '[]' });
  await expect(box.audit()).rejects.toThrow(pathOf('bad'));
  box.write({ '.ll/ll-config.json': '{' });
  expect((await box.audit({ staged: true })).ok).toBe(true);
  box.git('add', pathOf('bad'));
  rmSync(box.path(pathOf('bad')));
  await expect(box.audit({ staged: true })).rejects.toThrow(pathOf('bad'));
});

test('couplings act by tier and archetype, on deletions too, until the target is touched', async () => {
  const box = repository({
    ...coupling('H', 'api/*.py', ['docs/api.md', 'tests/'], { archetype: 'endpoint' }),
    ...coupling('S', 'api/**', ['README.md'], { tier: 'soft', archetype: 'prose' }),
    ...coupling('F', 'api', ['NEWS'], { tier: 'fyi' }),
    ...coupling('N', 'web/*', ['NEWS']),
    'api/v1/a.py': 'a',
    'web/a.js': 'a',
  });
  rmSync(box.path('api/v1/a.py'));
  expect(levels(await box.audit())).toEqual(['H error', 'H error', 'S warning', 'F note']);
  expect(levels(await box.audit({ archetype: 'Prose' }))).toEqual(['S warning']);
  await box.audit({ archetype: 'porse' });
  expect(box.warnings).toEqual([{ message: expect.stringContaining('porse') }]);
  box.write({ 'docs/api.md': 'b', 'tests/t.py': 'c' });
  const report = await box.audit();
  expect([report.ok, states(report)]).toEqual([true, { H: 'passed', S: 'violated', F: 'violated', N: 'passed' }]);
});
