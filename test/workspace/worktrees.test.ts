import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { tryLock } from '../../src/platform/lock.js';
import { cleanWorktrees } from '../../src/workflow/worktrees/clean.js';
import { listWorktrees } from '../../src/workflow/worktrees/list.js';
import { saveWork } from '../../src/workspace/work.js';
import { openWork } from '../../src/workspace/worktree/worktree.js';
import { idOf, jobs, night, pathOf } from '../slow/e2e/overnight/night.js';

/** A worktree for each of `count` issues, each with one uncommitted file and a copied secret. */
async function withWork(count) {
  const box = night(jobs(count));
  box.write({ '.env': 'KEY=secret\n' });
  const project = await box.open();
  const works = [];
  for (let number = 1; number <= count; number++) {
    const work = await openWork({ project, host: { kind: 'builtin' } }, idOf(number));
    writeFileSync(join(work.root, `src/${number}.js`), 'export {};\n');
    works.push(work);
  }
  const close = (number) => box.write({ [pathOf(number)]: box.read(pathOf(number)).replace('open', 'done') });
  return { box, project, works, close };
}

const told = ({ worktrees }) => worktrees.map(({ state, removed }) => `${state} ${removed}`);

test('cleaning removes what no issue needs, and loses no change', async () => {
  const { box, project, works, close } = await withWork(5);
  box.write({ 'src/1.js': 'export {};\n' });
  close(1);
  box.commit('Squash the first issue');
  close(2);
  rmSync(box.path(pathOf(3)));
  saveWork(project, { ...works[3], asked: true });

  const before = box.snapshot();
  await cleanWorktrees(project, { dryRun: true, force: true });
  expect(box.snapshot()).toEqual(before);

  expect(told(await cleanWorktrees(project))).toEqual([
    'finished all',
    'finished worktree',
    'orphaned worktree',
    'waiting nothing',
    'unfinished nothing',
  ]);
  expect(told(await cleanWorktrees(project, { force: true })).slice(-2)).toEqual([
    'waiting nothing',
    'unfinished worktree',
  ]);
  expect(box.worktrees()).toEqual([works[3].path]);
  expect((await listWorktrees(project)).worktrees).toMatchObject([
    { branch: 'tiebreak/FEAT-002', path: null, unlanded: ['src/2.js'] },
    { branch: 'tiebreak/FEAT-003', path: null, unlanded: ['src/3.js'] },
    { branch: 'tiebreak/FEAT-004', path: works[3].path, unlanded: ['src/4.js'] },
    { branch: 'tiebreak/FEAT-005', path: null, unlanded: ['src/5.js'] },
  ]);
});

test("work is found without its record, commits no copied secret, and a person's own worktree is left", async () => {
  const { box, project, close } = await withWork(1);
  close(1);
  rmSync(project.state.shared, { recursive: true });
  box.git('branch', 'tiebreak/idea');
  box.git('worktree', 'add', '--quiet', '--detach', '.worktrees/FEAT-009');

  expect(told(await cleanWorktrees(project, { force: true }))).toEqual(['finished worktree']);
  expect(box.git('diff', '--name-only', 'main', 'tiebreak/FEAT-001')).toBe('src/1.js\n');
  expect([box.worktrees(), box.branches()]).toEqual([
    [box.path('.worktrees/FEAT-009')],
    ['tiebreak/FEAT-001', 'tiebreak/idea'],
  ]);
});

test('nothing is removed while a run is live in another checkout', async () => {
  const { box, project, works, close } = await withWork(1);
  close(1);
  box.git('worktree', 'add', '--quiet', '--detach', 'second');
  const lock = tryLock(box.path('.git/worktrees/second/tiebreak/runs/backlog/lock'));
  expect(await cleanWorktrees(project, { force: true })).toMatchObject({ runner: process.pid });
  expect(existsSync(works[0].path)).toBe(true);
  lock.release();
});

test('the command lists kept work, and says where the changes of a removed worktree are', async () => {
  const { box } = await withWork(1);
  expect((await box.run(['worktrees'])).stdout).toMatch(/FEAT-001 +unfinished +tiebreak\/FEAT-001 +\S+ +1\n/);
  expect((await box.run(['--cleanup'], { program: 'll-parallel' })).stdout).toContain('tiebreak/FEAT-001 keeps');
});
