import { expect, test } from 'vitest';
import { coChanged } from '../../src/recall/history/history.js';
import { readHistory } from '../../src/recall/history/read-history.js';
import { measureStaleness } from '../../src/recall/history/staleness.js';
import { datedHistory, day, fragments } from '../support/dated-history.js';
import { sandbox } from '../support/sandbox.js';

const read = async (box, options) => readHistory(await box.open(options));
const decision = (more) => ({ id: 'D-1', type: 'decision', timestamp: day(2), ...more });
const edits = (text, ...paths) => Object.fromEntries(paths.map((path) => [path, text]));

test('odd names, empty commits and merges are read, and an extended history equals a fresh one', async () => {
  const odd = ['\nline', 'a b/é "q".ts'];
  const box = datedHistory([
    [1, 'Start', edits('1', 'a.ts', ...odd)],
    [2, ''],
  ]);
  const first = await read(box);
  expect([...first.changes.keys()].sort()).toEqual(['a.ts', ...odd].sort());
  box.add([[3, 'Revert "x"', { 'a.ts': null, 'b.ts': '1' }]]);
  const merge = box.git('commit-tree', 'HEAD^{tree}', '-p', 'HEAD', '-p', 'HEAD~2', '-m', 'Merge').trim();
  box.git('update-ref', 'HEAD', merge);
  box.git('pack-refs', '--all');
  const extended = await read(box);
  const project = await box.open();
  expect(extended).toEqual(await readHistory({ ...project, cache: { read() {}, write() {} } }));
  expect(extended.commits.map(({ size }) => size)).toEqual([3, 0, 2, 0]);
  expect(extended.changes.get('a.ts')).toEqual([0, 2]);
  expect(extended.tracked.has('a.ts')).toBe(false);

  box.git('checkout', '--quiet', '--detach', 'HEAD~2');
  expect(await read(box)).toEqual(first);
});

test('a warm read needs no git, and a cached head that git no longer has is harmless', async () => {
  const box = datedHistory([[1, 'Start', { 'a.ts': '1' }]]);
  const project = await box.open();
  const cold = await readHistory(project);
  expect(await readHistory({ ...project, root: box.path('nowhere') })).toEqual(cold);
  project.cache.write('history', '', { ...project.cache.read('history', ''), head: 'f'.repeat(40) });
  expect(await readHistory(project)).toEqual(cold);
});

test('a project in a subfolder sees its own files by their own paths', async () => {
  const box = datedHistory([[1, 'Start', { 'app/.ll/ll-config.json': {}, 'app/a.ts': '1', 'other.ts': '1' }]]);
  await read(box, { cwd: box.path('app') });
  box.add([
    [2, 'Outside', { 'other.ts': '2' }],
    [3, 'Inside', { 'app/a.ts': '2' }],
  ]);
  const history = await read(box, { cwd: box.path('app') });
  expect([...history.tracked]).toEqual(['.ll/ll-config.json', 'a.ts']);
  expect(history.changes.get('a.ts')).toEqual([0, 2]);
});

test('no repository, no commits and a broken repository each say so', async () => {
  const box = sandbox({ '.ll/ll-config.json': {} }, { git: false });
  expect(await read(box)).toMatchObject({ state: 'no_git', note: expect.stringContaining('not a git repository') });
  box.git('init', '--quiet', '--initial-branch=main');
  const empty = await read(box);
  expect(empty.state).toBe('no_commits');
  expect(measureStaleness(decision({ files: ['a.ts'] }), empty).state).toBe('unknown');
  box.write({ '.git/refs/heads/main': `${'a'.repeat(40)}\n` });
  expect((await read(box)).state).toBe('unreadable');
});

test('the commit at which a shallow clone is cut off changes nothing', async () => {
  const box = datedHistory([
    [1, 'Start', edits('1', 'a.ts', 'b.ts')],
    [3, 'Later', { 'b.ts': '2' }],
  ]);
  box.git('clone', '--quiet', '--depth=1', '--no-local', '.', 'clone');
  const states = async () => {
    const history = await read(box, { cwd: box.path('clone') });
    return [
      history.state,
      ...['a.ts', 'b.ts'].map((path) => measureStaleness(decision({ files: [path] }), history).state),
    ];
  };
  expect(await states()).toEqual(['shallow', 'unknown', 'unknown']);
  box.git('-C', 'clone', 'fetch', '--quiet', '--unshallow');
  expect(await states()).toEqual(['complete', 'fresh', 'stale']);
});

test('staleness is the share of files committed to since, and co-change ignores sweeps', async () => {
  const many = Array.from({ length: 31 }, (_, number) => `gen/${number}.ts`);
  const box = datedHistory([
    [1, 'Start', edits('1', 'src/a.ts', 'src/b.ts', 'src/c.ts', 'src/gone.ts', 'old.ts', 'work.ts', ...many)],
    [1, 'Drop', { 'src/gone.ts': null }],
    [3, 'Land', { ...fragments({ id: 'D-2' }), 'work.ts': '2', 'new.ts': '1' }],
    [4, 'Change', { 'src/a.ts': '2', 'new.test.ts': '1', 'old.ts': null }],
    [5, 'Again', edits('3', 'src/a.ts', 'new.test.ts')],
    [6, 'Format', edits('4', 'src/a.ts', ...many)],
  ]);
  const history = await read(box);
  const of = (more) => measureStaleness(decision(more), history);
  expect(of({ files: ['src/**'] })).toEqual({ state: 'fresh', score: 1 / 3, files: 3, changed: ['src/a.ts'] });
  expect(of({ files: ['src/a.ts', 'src/b.ts'] })).toMatchObject({ state: 'stale', score: 0.5 });
  expect(of({ files: ['old.ts'] }).state).toBe('stale');
  expect(of({ files: ['src/a.ts'], timestamp: '2024-01-06T13:00:00+01:00' }).state).toBe('fresh');
  expect(of({ evidence: [{ path: 'src/a.ts' }] }).state).toBe('unscoped');
  expect(of({ files: ['never.ts'] }).state).toBe('unknown');
  expect(of({ files: ['src/a.ts'], timestamp: '' }).state).toBe('unknown');
  expect(of({ id: 'D-2', files: ['src/a.ts', 'work.ts'], timestamp: '' }).changed).toEqual(['src/a.ts']);
  // The work that carries a decision out is no drift from it.
  expect(of({ id: 'D-2', files: ['work.ts', 'new.ts'], issue: 'FEAT-1' }).changed).toEqual([]);
  expect(of({ id: 'D-2', files: ['work.ts', 'new.ts'] }).changed).toEqual(['work.ts']);
  expect(of({ files: ['work.ts'], evidence: [{ commit: history.commits[2].id }] }).changed).toEqual([]);
  expect(coChanged(history, 'src/a.ts')).toEqual([{ path: 'new.test.ts', together: 2, share: 1 }]);
});
