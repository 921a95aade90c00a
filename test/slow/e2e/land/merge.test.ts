import { existsSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { addEntry } from '../../../../src/decisions/add-entry.js';
import { answerIssue } from '../../../../src/workflow/steps/decide/answer.js';
import { finishLandings } from '../../../../src/workspace/land/finish.js';
import { handedOver, isProven } from '../../../../src/workspace/land/standing.js';
import { provenSnapshot } from '../../../../src/workspace/worktree/snapshot.js';
import { ISSUE, issueText, OPTIONS, WELL_WRITTEN } from '../../../support/step-fixture.js';
import { landingFixture, SECOND, TEXT } from '../../../workflow/land/fixture.js';

describe('the commit', () => {
  test("holds the work, the issue's edits and its decision, and nothing of the user's", async () => {
    const box = await landingFixture({ [ISSUE]: issueText(WELL_WRITTEN + OPTIONS, 'decision_needed: true\n') });
    await box.score();
    await answerIssue(box.step, 'BUG-001', { choose: 'A', reason: 'Cents are exact.' });
    await box.prove({ 'src/cart.js': 'new\n', 'src/ä b.js': 'added\n', 'test/cart.test.js': null });
    await addEntry(box.project, { type: 'decision', issue: 'BUG-001', category: 'x', rule: 'Mine', rationale: 'Mine' });
    box.write({ 'src/checkout.js': 'staged\n', [SECOND]: 'unstaged\n' });
    box.git('add', 'src/checkout.js');

    await box.expectLanded();
    expect(box.git('log', '--format=%s|%an|%(trailers:key=Tiebreak-Issue,valueonly)', '-1').trim()).toBe(
      'BUG-001: Totals are wrong|Test|BUG-001',
    );
    const issue = box.committed(ISSUE);
    for (const part of ['status: done', 'confidence_score: 90', '**Selected', '## Resolution', '`src/ä b.js`: added'])
      expect(issue).toContain(part);
    expect(box.read(ISSUE)).toBe(issue);
    expect(box.git('grep', '-l', 'Cents are exact', 'main', '--', '.ll')).toContain('decisions.d');
    expect(box.status()).toMatch(/^ M .*BUG-002.*\nM {2}src\/checkout.js\n\?\? .ll\/decisions.d\/[^\n]*\n$/);
    expect([box.read('src/cart.js'), existsSync(box.path('test'))]).toEqual(['new\n', false]);
    expect(box.git('branch') + box.git('stash', 'list')).toBe('* main\n');

    await box.expectLanded();
    expect(box.subjects()).toHaveLength(2);
    expect(box.warnings).toEqual([]);
  });

  test('takes an untracked issue whole, with its own line ends, and its title as text', async () => {
    const box = await landingFixture();
    const path = '.issues/bugs/P2-BUG-003-new.md';
    box.write({
      [path]: Buffer.from('\ufeff---\r\nstatus: open\r\n---\r\n\r\n# BUG-003: `$(touch x)` -m\r\n'),
    });
    await box.prove(undefined, 'BUG-003');
    await box.expectLanded({ id: 'BUG-003' });
    expect([box.status(), box.subjects()[0]]).toEqual(['', 'BUG-003: `$(touch x)` -m']);
    expect(box.bytes(path).toString()).toContain('status: done\r\n');
  });

  test('leaves out a backlog that git ignores', async () => {
    const box = await landingFixture({ '.gitignore': '.issues/\n' });
    await box.prove();
    await box.expectLanded();
    expect(box.git('ls-files', '.issues')).toBe('');
    expect(box.read(ISSUE)).toContain('status: done');
  });

  test("leaves a person's edit of the issue uncommitted, and the flag that they cleared clear", async () => {
    const box = await landingFixture({ [ISSUE]: issueText(WELL_WRITTEN, 'decision_needed: true\na: 1\nb: 2\n') });
    box.write({ [ISSUE]: issueText(`${WELL_WRITTEN}\nMy own note.\n`, 'decision_needed: false\na: 1\nb: 2\n') });
    await box.score();
    await box.prove();
    await box.expectLanded();
    expect(box.committed(ISSUE)).toMatch(/status: done\ndecision_needed: false.*confidence_score: 90/s);
    expect(box.git('diff', '-U0').match(/^[+-]\w.*/gm)).toEqual(['+My own note.']);
  });

  test('takes converted line ends for no edit', async () => {
    const box = await landingFixture({ '.gitattributes': '*.md text\n' });
    box.write({ [ISSUE]: TEXT.replaceAll('\n', '\r\n') });
    await box.score();
    await box.prove();
    await box.expectLanded();
    expect(box.committed(ISSUE)).toMatch(/^[^\r]*confidence_score: 90[^\r]*$/);
    expect(box.status()).toBe('');
  });
});

describe("what is the user's", () => {
  test('holds the landing up, stays as it is, and costs no second call of the agent', async () => {
    const box = await landingFixture();
    await box.prove({ 'src/cart.js': 'new\n', 'local.txt': 'new\n', 'lib/a.js': 'new\n' });
    box.write({ 'src/cart.js': 'mine\n', 'local.txt': 'mine\n', lib: 'mine\n', '.git/info/exclude': 'local.txt\n' });
    const before = box.snapshot();
    const { type, reason } = await box.land();
    expect(type).toBe('OBSTRUCTED');
    for (const name of ['src/cart.js', 'local.txt', 'lib', 'tiebreak/BUG-001']) expect(reason).toContain(name);
    expect(box.snapshot()).toEqual(before);
    expect(isProven(box.project, 'BUG-001')).toBe(true);

    box.write({ [ISSUE]: `${TEXT}- [ ] And tax\n` });
    expect(isProven(box.project, 'BUG-001')).toBe(false);

    for (const path of ['local.txt', 'lib']) rmSync(box.path(path));
    box.git('checkout', '.');
    box.git('update-index', '--assume-unchanged', 'src/cart.js');
    box.write({ 'src/cart.js': 'hidden\n' });
    expect(await box.land()).toMatchObject({ type: 'OBSTRUCTED', reason: expect.stringContaining('src/cart.js') });
    box.git('update-index', '--no-assume-unchanged', 'src/cart.js');

    box.git('checkout', '.');
    box.write({ '.git/MERGE_HEAD': box.git('rev-parse', 'HEAD') });
    expect((await box.land()).reason).toContain('A merge is under way');
    rmSync(box.path('.git/MERGE_HEAD'));

    box.git('mv', ISSUE, ISSUE.replace('P2', 'P1'));
    expect((await box.land()).reason).toContain('is not committed');
    box.git('reset', '--hard');
    await box.expectLanded();
  });

  test('another branch stays checked out and unmoved, and the issue is not built again', async () => {
    const box = await landingFixture();
    await box.score();
    await box.prove();
    box.git('switch', '--create', 'mine');
    await box.expectLanded();
    expect([box.subjects('main').length, box.subjects('mine').length, box.status()]).toEqual([2, 1, '']);
    expect(await handedOver(box.project, 'BUG-001')).toContain('Landed on main');
    box.git('switch', 'main');
    expect(await handedOver(box.project, 'BUG-001')).toBeUndefined();
    expect(box.read(ISSUE)).toContain('confidence_score: 90');
  });

  test('a flag set at the last moment recalls the work', async () => {
    const box = await landingFixture();
    await box.prove();
    const isClear = async () => void box.write({ [ISSUE]: issueText(WELL_WRITTEN, 'decision_needed: true\n') });
    expect(await box.land({ isClear })).toMatchObject({ type: 'RECALLED' });
    expect([box.subjects(), box.work().attempt, await finishLandings(box.project)]).toEqual([['Start'], undefined, []]);
  });
});

test('work for an earlier wording of the issue does not land, though the gate passes', async () => {
  const box = await landingFixture();
  await box.prove();
  box.write({ [ISSUE]: `${TEXT}- [ ] And tax\n` });
  expect(await box.land()).toEqual({ type: 'RECALLED', reason: 'It has changed since the agent read it.' });
  expect(box.subjects()).toEqual(['Start']);
});

describe('when the target has moved', () => {
  test('a flag committed there holds, though another branch is checked out', async () => {
    const box = await landingFixture();
    await box.prove();
    box.write({ [ISSUE]: TEXT.replace('---\n', '---\ndecision_needed: true\n') });
    box.git('commit', '-qam', 'Ask');
    box.git('switch', '-qc', 'other', 'HEAD~');
    expect(await box.land()).toMatchObject({ type: 'OBSTRUCTED', reason: expect.stringContaining('decision_needed') });
    expect(box.subjects()).toEqual(['Ask', 'Start']);
  });

  test('of two issues that pass alone and fail together, the second does not land', async () => {
    const box = await landingFixture({
      '.ll/ll-config.json': { project: { test_cmd: '! test -f src/a.js -a -f src/b.js' } },
    });
    await box.prove({ 'src/a.js': 'one();\n' });
    await box.prove({ 'src/b.js': 'two();\n' }, 'BUG-002');
    const events = await Promise.all([box.land(), box.land({ id: 'BUG-002' })]);
    expect(events.map(({ type }) => type)).toEqual(['LANDED', 'REJECTED']);
    expect(events[1].proof.findings[0].repair).toContain('Other work has landed on main');
    expect([isProven(box.project, 'BUG-002'), existsSync(box.path('src/b.js'))]).toEqual([false, false]);
  });

  test("conflicts go back to the agent, and never undo the target's side", async () => {
    const box = await landingFixture({ 'logo.png': '\0a' });
    await box.prove({ 'src/cart.js': 'agent();\n', 'logo.png': '\0b', 'src/checkout.js': 'agent();\n' });
    box.write({ 'src/cart.js': 'user();\n', 'logo.png': '\0c' });
    rmSync(box.path('src/checkout.js'));
    box.commit();
    const [{ detail, repair: feedback }] = (await box.land()).proof.findings;
    expect(detail).toContain('src/cart.js');
    const { path } = box.work();
    expect(readFileSync(join(path, 'src/cart.js'), 'utf8')).toMatch(/<{7}.*agent.*user/s);
    expect(feedback).toMatch(/markers:\n- src\/cart.js\n\n.*\n- logo.png\n- src\/checkout.js$/);
    expect(await box.land()).toMatchObject({ type: 'REJECTED' });

    writeFileSync(join(path, 'src/cart.js'), 'both();\n');
    expect([(await box.land()).type, await box.verify()]).toEqual(['CHANGED', []]);
    await box.expectLanded();
    expect([box.read('src/cart.js'), box.read('logo.png'), existsSync(box.path('src/checkout.js'))]).toEqual([
      'both();\n',
      '\0c',
      false,
    ]);
  });

  test('a commit that the user dropped stays dropped, and one made during the landing is kept', async () => {
    const box = await landingFixture();
    box.write({ 'regret.js': 'regret();\n' });
    box.commit('Regret');
    await box.prove();
    box.git('reset', '--hard', 'HEAD~');
    const isClear = async () => {
      if (box.subjects().length > 1) return;
      box.write({ 'late.js': 'late();\n' });
      box.commit('Late');
    };
    await box.expectLanded({ isClear });
    expect(box.subjects()).toEqual(['BUG-001: Totals are wrong', 'Late', 'Start']);
    expect(box.git('ls-files', 'regret.js', 'late.js') + box.status()).toBe('late.js\n');
  });
});

test('work that was touched after its proof is checked again, however git is kept from seeing it', async () => {
  const box = await landingFixture();
  await box.prove();
  const work = box.work();
  const git = (...args) => box.git('-C', work.path, ...args);
  const write = (path) => writeFileSync(join(work.path, path), 'touched();\n');
  const touches = {
    edited: () => write('src/cart.js'),
    added: () => write('src/more.js'),
    deleted: () => rmSync(join(work.path, 'src/cart.js')),
    staged: () => [write('src/cart.js'), git('add', 'src')],
    committed: () => [write('src/cart.js'), git('commit', '--all', '--message', 'More')],
    hidden: () => [git('update-index', '--assume-unchanged', 'src/cart.js'), write('src/cart.js')],
  };
  const proven = await provenSnapshot(box.project, work);
  expect(proven.tree).toBe(work.attempt.proof.tree);
  for (const [name, touch] of Object.entries(touches)) {
    touch();
    expect(await provenSnapshot(box.project, work), name).toBeUndefined();
    if (name === 'hidden') break;
    git('reset', '--hard', proven.commit);
    git('clean', '--force');
    expect(await provenSnapshot(box.project, work), name).toEqual(proven);
  }
  writeFileSync(join(work.path, 'src/cart.js'), '<<<<<<< HEAD\n');
  expect(await box.land()).toMatchObject({ type: 'CHANGED' });
  expect(await box.verify()).toMatchObject([{ blocks: 'refuse' }]);
  expect(await box.land()).toMatchObject({ type: 'REJECTED' });
});

test('a file of yours that was saved again unchanged is not in the way', async () => {
  const box = await landingFixture();
  await box.prove({ 'src/cart.js': 'new\n' });
  for (const path of ['src/cart.js', ISSUE]) utimesSync(box.path(path), 1000, 1000);
  await box.expectLanded();
  expect([box.read('src/cart.js'), box.git('diff-files'), box.warnings]).toEqual(['new\n', '', []]);
});
