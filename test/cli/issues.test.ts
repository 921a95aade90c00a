import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { nextIds } from '../../src/issues/numbering.js';
import { sandbox } from '../support/sandbox.js';

const FILES = {
  '.ll/ll-config.json': {},
  '.issues/bugs/P1-BUG-001-a.md': '---\ntitle: Crash\ndecision_needed: true\n---\n',
  '.issues/bugs/P2-BUG-002-b.md': '---\ntitle: Slow\n---\n',
  '.issues/bugs/P2-BUG-003-c.md': Buffer.alloc(64),
};
const ll = { program: 'll-issues' };

test('check-flag keeps exit 1 for "not set"', async () => {
  const box = sandbox(FILES, { git: false });
  const results = await Promise.all(['1', '2', '3', '4'].map((id) => box.run(['cf', id, 'decision_needed'], ll)));
  expect(results.map(({ code, stdout }) => `${code}${stdout}`)).toEqual(['0', '1', '2', '2']);
  box.write({ '.ll/ll-config.json': '{' });
  expect((await box.run(['cf', '1', 'decision_needed'], ll)).code).toBe(2);
});

test('listing from a subfolder warns, goes on, and leaves git status clean', async () => {
  const box = sandbox(FILES);
  const listed = await box.run(['issues', 'list', '--flat'], { cwd: '.issues/bugs' });
  expect(listed).toMatchObject({ code: 0, stdout: 'P1-BUG-001-a.md  Crash\nP2-BUG-002-b.md  Slow\n' });
  expect(listed.stderr).toContain('P2-BUG-003-c.md');
  expect((await box.run(['l', '-j', '--decision-needed', '-T', 'FEAT'], ll)).stdout).toBe('[]\n');
  expect(box.git('status', '--porcelain', '--ignored')).toBe('');
});

test('ll-issues prints the id as typed, and names what it lacks', async () => {
  const box = sandbox(FILES, { git: false });
  expect((await box.run(['sst', 'bug-2', 'done'], ll)).stdout).toBe('bug-2: open → done\n');
  expect(await box.run(['clusters'], ll)).toMatchObject({ code: 2, stderr: expect.stringContaining("'clusters'") });
  expect(await box.run(['list', '--nope'], ll)).toMatchObject({ code: 2, stderr: expect.stringContaining("'--nope'") });
});

test('processes in two worktrees never take the same number, before any commit', async () => {
  const box = sandbox({ '.ll/ll-config.json': {} });
  box.git('worktree', 'add', '--quiet', 'other');
  box.write({ 'other/.issues/epics/P2-EPIC-010-by-hand.md': '' });
  const create = (cwd) => box.run(['issues', 'create', '-T', 'BUG', '--title', 'Same', '--stage', '-j'], { cwd });
  const created = (await Promise.all(['.', 'other', '.', 'other', '.', 'other'].map(create))).map(({ json }) => json);
  expect(created.map(({ id }) => id).sort()).toEqual([11, 12, 13, 14, 15, 16].map((number) => `BUG-0${number}`));
  expect(box.git('diff', '--cached', '--name-only').trim().split('\n')).toHaveLength(3);

  for (const { path } of created) rmSync(path);
  expect(await nextIds(await box.open(), { count: 2 })).toEqual(['017', '018']);
});
