import { existsSync, readdirSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { listWork, readWork } from '../../src/workspace/work.js';
import { snapshotWork } from '../../src/workspace/worktree/snapshot.js';
import { closeWork, openWork } from '../../src/workspace/worktree/worktree.js';
import { sandbox } from '../support/sandbox.js';
import { FILES, sh, stepIn } from '../workflow/implement/support.js';

const INSIDE = { parallel: { worktree_base: '.worktrees' } };

async function opened(config = {}, files = {}) {
  const box = sandbox({
    '.ll/ll-config.json': { parallel: { worktree_copy_files: ['.env'] }, ...config },
    ...FILES,
    ...files,
  });
  box.write({ '.env': 'KEY=secret\n' });
  const step = await stepIn(box);
  const work = await openWork(step, 'FEAT-001');
  const changed = (base = work.base) => box.git('diff', '--name-only', base, work.branch).split('\n').filter(Boolean);
  return { box, step, project: step.project, work, changed };
}

test('a worktree is opened unseen by git status, snapshotted and closed', async () => {
  const { box, project, work, changed } = await opened();
  expect(work).toMatchObject({ branch: 'tiebreak/FEAT-001', target: 'main', root: work.path });
  expect(work.path.startsWith(`${process.env.XDG_STATE_HOME}/tiebreak/worktrees/`)).toBe(true);
  expect(listWork(project)).toEqual([work]);
  expect(box.git('status', '--porcelain')).toBe('?? .env\n');
  expect(await snapshotWork(project, work)).toMatchObject({ commit: work.base });

  sh(work.root, 'test -f .env; echo new > src/new.js; rm src/report.js');
  const snapshot = await snapshotWork(project, work);
  expect(changed()).toEqual(['src/new.js', 'src/report.js']);
  expect(await snapshotWork(project, work)).toEqual(snapshot);

  await closeWork(project, work, { keepBranch: true });
  expect([existsSync(work.path), readWork(project, work.id)]).toEqual([false, undefined]);
  expect(changed()).toHaveLength(2);
  await closeWork(project, work, { keepBranch: false });
  expect(box.git('branch')).toBe('* main\n');
  expect(box.git('worktree', 'list').trim().split('\n')).toHaveLength(1);
});

test('set-up runs once, and neither its files nor the copied ones are committed', async () => {
  const setup_cmd = 'echo "$LL_ISSUE_ID" >> runs; mkdir lib out; touch lib/made out/a; echo again >> lock';
  const files = { lock: 'one\n', '.gitignore': 'out/\n' };
  const { box, step, project, work, changed } = await opened({ workflow: { setup_cmd } }, files);
  box.write({ '.env': 'KEY=mended\n' });
  expect(await openWork(step, work.id)).toEqual(work);
  expect(sh(work.root, 'cat runs lock .env')).toBe('FEAT-001\none\nKEY=mended\n');

  sh(work.root, 'echo mine > lib/mine; echo two > lock; : > .gitignore; git add -A; git commit -qm All');
  await snapshotWork(project, work);
  expect(changed()).toEqual(['.gitignore', 'lib/mine', 'lock']);
  expect(box.git('log', '--name-only', work.branch)).not.toContain('.env');
  expect(sh(work.root, 'cat .env')).toBe('KEY=mended\n');
});

test('a failed set-up is named without its secrets, and the next attempt starts afresh', async () => {
  const setup_cmd =
    'test ! -e half; touch half; test -e "$LL_CHECKOUT/mended" || { echo API_KEY=hunter2-hunter2 >&2; exit 3; }';
  const box = sandbox({ '.ll/ll-config.json': { workflow: { setup_cmd: `set -e; ${setup_cmd}` } }, ...FILES });
  box.write({ '.env': 'API_KEY=hunter2-hunter2\n' });
  const step = await stepIn(box);
  await expect(openWork(step, 'FEAT-001')).rejects.toThrow('setup_cmd failed (exit code 3): API_KEY=[redacted]');
  expect(listWork(step.project)).toHaveLength(1);
  box.write({ mended: '' });
  expect((await openWork(step, 'FEAT-001')).excluded).toContain('half');
});

test.each([
  ['commits on another branch', 'git switch -qc side; echo 2 > src/report.js; git commit -qam Side'],
  ['detaches HEAD', 'git switch -q --detach; echo 2 > src/report.js'],
  ['starts a branch without history', 'git checkout -q --orphan fresh; echo 2 > src/report.js'],
  ['amends the base', 'echo 2 > src/report.js; git commit -qa --amend -m Mine'],
  ['hides its change', 'git update-index --assume-unchanged src/report.js; echo 2 > src/report.js'],
  ['is killed inside git', 'echo 2 > src/report.js; touch "$(git rev-parse --git-dir)/index.lock"'],
  ['removes .git', 'rm .git; echo 2 > src/report.js; git init -q nested'],
])('the snapshot holds the files of an agent that %s', async (_, script) => {
  const { box, project, work, changed } = await opened();
  sh(work.root, script);
  const { commit } = await snapshotWork(project, work);
  expect(changed()).toEqual(['src/report.js']);
  expect(sh(work.root, 'git rev-parse HEAD; git branch --show-current')).toBe(`${commit}\n${work.branch}\n`);
  expect(box.git('merge-base', 'main', commit).trim()).toBe(work.base);
  expect(box.git('status', '--porcelain')).toBe('?? .env\n');
});

test('no hook runs', async () => {
  const box = sandbox({ '.ll/ll-config.json': {}, ...FILES });
  const hooks = 'post-checkout pre-commit reference-transaction post-index-change';
  sh(
    box.root,
    `mkdir .git/hooks; cd .git/hooks; for h in ${hooks}; do echo "touch '${box.path('ran')}'" > $h; chmod +x $h; done`,
  );
  const step = await stepIn(box);
  const work = await openWork(step, 'FEAT-001');
  sh(work.root, 'echo 2 > src/report.js');
  await snapshotWork(step.project, work);
  expect(existsSync(box.path('ran'))).toBe(false);
});

test('a reused worktree takes in the target when that is clean, and otherwise stays as it is', async () => {
  const { box, step, work, changed } = await opened({}, { '.gitignore': '.env\n' });
  sh(work.root, 'echo half > src/report.js');
  box.write({ 'src/other.js': 'landed\n' });
  box.commit();
  const merged = await openWork(step, work.id);
  expect(merged.base).toBe(box.git('rev-parse', 'main').trim());
  expect(changed(merged.base)).toEqual(['src/report.js']);

  box.write({ 'src/report.js': 'theirs\n' });
  box.commit();
  expect((await openWork(step, work.id)).base).toBe(merged.base);
  expect(sh(work.root, 'cat src/report.js src/other.js')).toBe('half\nlanded\n');
});

test('work outlives the loss of its worktree, or of its record', async () => {
  const { box, step, project, work } = await opened();
  sh(work.root, 'echo half > src/half.js');
  await snapshotWork(project, work);
  rmSync(dirname(work.path), { recursive: true });
  await openWork(step, work.id);
  sh(work.root, 'echo more >> src/half.js');

  box.write({ '.git/tiebreak/work/FEAT-001.json': '{"schema_version": 1}' });
  expect(listWork(project)).toEqual([]);
  await expect(openWork(step, work.id)).rejects.toThrow('Delete this file');
  sh(box.root, 'rm .git/tiebreak/work/FEAT-001.json');
  expect(await openWork(step, work.id)).toEqual(work);
  expect(sh(work.root, 'cat src/half.js')).toBe('half\nmore\n');
  expect(box.git('status', '--porcelain')).toBe('?? .env\n');
});

test('a worktree that a kill left without files is made again, not taken for a deletion', async () => {
  const box = sandbox({ '.ll/ll-config.json': INSIDE, ...FILES });
  box.git('worktree', 'add', '--no-checkout', '--lock', '-b', 'tiebreak/FEAT-001', '.worktrees/FEAT-001');
  const step = await stepIn(box);
  const work = await openWork(step, 'FEAT-001');
  expect((await snapshotWork(step.project, work)).commit).toBe(work.base);
});

test('several open at once, for a project below the top of its repository', async () => {
  const box = sandbox({ 'app/.ll/ll-config.json': INSIDE, 'app/a.js': '' });
  const step = await stepIn(box, { cwd: box.path('app') });
  const [first] = await Promise.all(['BUG-1', 'BUG-2', 'BUG-3'].map((id) => openWork(step, id)));
  expect(first.root).toBe(box.path('app/.worktrees/BUG-1/app'));
  expect(listWork(step.project).map(({ root }) => existsSync(`${root}/a.js`))).toEqual([true, true, true]);
});

test.each([
  [
    "a person's worktree is in the way",
    INSIDE,
    'git worktree add -q .worktrees/FEAT-001',
    'no run has made this folder',
  ],
  ['a folder is in the way', INSIDE, 'mkdir -p .worktrees/FEAT-001; touch .worktrees/FEAT-001/a', 'no run has made'],
  ['HEAD is detached', {}, 'git switch -q --detach', 'no branch is checked out'],
  ['the base folder holds the project', { parallel: { worktree_base: 'src' } }, ':', "the project's own files"],
  ['there is no repository', {}, 'rm -rf .git', 'needs a git repository'],
])('it refuses, and removes nothing, when %s', async (_, config, script, message) => {
  const box = sandbox({ '.ll/ll-config.json': config, ...FILES });
  sh(box.root, script);
  const step = await stepIn(box);
  const before = box.snapshot();
  await expect(openWork(step, 'FEAT-001')).rejects.toThrow(message);
  expect(box.snapshot()).toMatchObject(before);
  expect(listWork(step.project)).toEqual([]);
});

test('a worktree inside the checkout is still used once the default has moved, with or without its record', async () => {
  const { box, work } = await opened(INSIDE);
  sh(work.root, 'echo half > src/half.js');
  box.write({ '.ll/ll-config.json': {} });
  const step = await stepIn(box);
  expect((await openWork(step, work.id)).path).toBe(box.path('.worktrees/FEAT-001'));
  sh(box.root, 'rm .git/tiebreak/work/FEAT-001.json');
  expect(sh((await openWork(step, work.id)).root, 'cat src/half.js')).toBe('half\n');
});

test('the worktree of an earlier clone is set aside with its files', async () => {
  const { box, work } = await opened();
  sh(work.root, 'echo half > src/half.js');
  sh(box.root, 'rm -rf .git; git init -qb main; git add src .ll; git commit -qm Again');
  await openWork(await stepIn(box), work.id);
  const [fresh, aside] = readdirSync(dirname(work.path)).sort();
  expect([fresh, aside].map((name) => existsSync(`${dirname(work.path)}/${name}/src/half.js`))).toEqual([false, true]);
});

test('set-up runs again for a new command or manifest, and keeps what the agent has done', async () => {
  const installing = (word) => ({ workflow: { setup_cmd: `echo ${word} $(cat requirements.txt) >> runs` } });
  const { box, step, project, work, changed } = await opened(installing('one'), { 'requirements.txt': 'left' });
  sh(work.root, 'echo half > src/report.js; echo new > src/new.js');
  box.write({ 'src/other.js': '' });
  box.git('add', 'src');
  box.git('commit', '-qm', 'Other');
  await openWork(step, work.id);
  box.write({ 'requirements.txt': 'right' });
  box.git('commit', '-qam', 'Right');
  await openWork(step, work.id);
  box.write({ '.ll/ll-config.json': installing('two') });
  const current = await openWork(await stepIn(box), work.id);
  expect(sh(work.root, 'cat runs src/report.js')).toBe('one left\none right\ntwo right\nhalf\n');
  await snapshotWork(project, current);
  expect(changed(current.base)).toEqual(['src/new.js', 'src/report.js']);
});

test('an agent that has broken the set-up gets its worktree back, to mend it', async () => {
  const config = { workflow: { setup_cmd: '! grep -q broken requirements.txt' } };
  const { box, step, project, work } = await opened(config, { 'requirements.txt': 'left' });
  sh(work.root, 'echo broken > requirements.txt');
  await snapshotWork(project, work);
  await openWork(step, work.id);
  rmSync(work.path, { recursive: true });
  expect(sh((await openWork(step, work.id)).root, 'cat requirements.txt')).toBe('broken\n');
  expect(box.warnings).toMatchObject([{ message: expect.stringContaining('setup_cmd failed') }]);
});

test("a filter finds git-crypt's key in the worktree", async () => {
  const box = sandbox({ '.ll/ll-config.json': {}, ...FILES });
  const filter = 'test -f "$(git rev-parse --git-dir)/git-crypt/key" && tr a-z n-za-m';
  for (const [key, value] of Object.entries({ smudge: filter, clean: filter, required: 'true' })) {
    box.git('config', `filter.git-crypt.${key}`, value);
  }
  box.write({ '.git/git-crypt/key': '', '.gitattributes': 'hidden.txt filter=git-crypt', 'hidden.txt': 'hello' });
  box.commit();
  expect(sh((await openWork(await stepIn(box), 'FEAT-001')).root, 'cat hidden.txt')).toBe('hello');
});
