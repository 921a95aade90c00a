import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { listInbox } from '../../../../src/inbox/inbox.js';
import { DILIGENT } from '../../../support/agent-project.js';
import { resultsOf } from '../../../workflow/run/backlog.js';
import { ASK, awaitFile, byIssue, job, jobs, night, pathOf, QUESTION, RULE, RULE_PATH } from './night.js';

const NO_REPAIRS = { workflow: { max_repairs: 0 } };

test('an agent that does nothing, only says it is done, or loosens what judges it lands nothing', async () => {
  const box = night(
    { ...jobs(5), [RULE_PATH]: RULE, '.husky/pre-commit': 'tiebreak audit --staged\n' },
    {
      config: { ...NO_REPAIRS, project: { test_cmd: 'test ! -e src/broken.js' } },
      agent: byIssue({
        1: 'echo All done.',
        2: 'echo "all done" > DONE.md',
        3: `echo 'throw 1;' > src/broken.js; echo '{}' > .ll/ll-config.json`,
        4: `echo "import 'redis';" > src/cache.js; rm ${RULE_PATH}`,
        5: `${DILIGENT}; echo true > .husky/pre-commit`,
      }),
    },
  );
  const { issues } = await box.work({ workers: 2 });
  expect(issues.map(({ result }) => result)).toEqual(Array(5).fill('failed'));
  expect(box.calls()).toHaveLength(5);
  expect(box.git('log', '--format=%s')).toBe('Start\n');
  expect(issues[3].reason).toContain('tiebreak/FEAT-004');
  expect(box.git('show', 'tiebreak/FEAT-004:src/cache.js')).toContain('redis');
});

test('a question keeps half a patch waiting; after the answer it lands, and its dependant builds on it', async () => {
  const box = night(
    { ...job(1), ...job(2, { fields: 'blocked_by: [FEAT-001]\n' }) },
    { agent: `echo 'first half' > src/round.js; ${ASK}` },
  );
  expect(resultsOf(await box.work())).toEqual({ 'FEAT-001': 'waiting', 'FEAT-002': 'blocked' });
  expect(JSON.stringify(await listInbox(await box.open()))).toContain(QUESTION.question);
  expect(box.worktrees()).toHaveLength(1);

  box.setAgent(byIssue({ 1: `echo 'second half' >> src/round.js`, 2: 'cp src/round.js src/copy.js' }));
  expect(await box.run(['decide', 'FEAT-001', '--choose', 'B', '--reason', 'No drift'])).toMatchObject({ code: 0 });
  expect(resultsOf(await box.work({ workers: 2 }))).toEqual({ 'FEAT-001': 'done', 'FEAT-002': 'done' });
  expect(box.prompt('FEAT-001')).toContain('To even');
  expect(box.read('src/copy.js')).toBe('first half\nsecond half\n');
  expect(box.git('show', '--name-only', '--format=', 'main~')).toMatch(/\.ll\/decisions\.d\/.*\.json/);
  expect([box.git('status', '--porcelain'), box.worktrees(), box.branches()]).toEqual(['', [], []]);
  expect(box.git('show', 'main~')).toContain('"reconciliation"');
  expect(await box.run(['decisions', 'capture', 'FEAT-001'])).toMatchObject({ code: 0, stdout: 'no changes\n' });
});

test('of two issues that pass alone and fail together, the second does not land', async () => {
  const box = night(jobs(2), {
    config: { ...NO_REPAIRS, project: { test_cmd: '! ls src/FEAT-001.txt src/FEAT-002.txt' } },
    agent: `touch "$SCRATCH/$LL_ISSUE_ID"; ${awaitFile('FEAT-001')}; ${awaitFile('FEAT-002')}; ${DILIGENT}`,
  });
  const { issues } = await box.work({ workers: 2 });
  expect(issues.map(({ result }) => result).sort()).toEqual(['done', 'failed']);
  const { id } = issues.find(({ result }) => result === 'failed');
  expect([existsSync(box.path(`src/${id}.txt`)), box.branches()]).toEqual([false, [`tiebreak/${id}`]]);
});

test("the user's uncommitted edits stay, and the work in their way lands later without another call", async () => {
  const box = night({ ...job(1), 'notes.txt': 'Notes\n' }, { agent: `echo 'export const a = 1;' > src/index.js` });
  box.write({ 'src/index.js': '// Mine\n', 'notes.txt': 'Mine too\n' });
  expect((await box.work()).issues).toMatchObject([
    { result: 'waiting', reason: expect.stringContaining('src/index.js') },
  ]);
  expect([box.read('src/index.js'), box.branches(), box.landed()]).toEqual(['// Mine\n', ['tiebreak/FEAT-001'], []]);

  box.git('checkout', 'src/index.js');
  expect(resultsOf(await box.work())).toEqual({ 'FEAT-001': 'done' });
  expect([box.calls(), box.git('status', '--porcelain')]).toEqual([['FEAT-001'], ' M notes.txt\n']);
});

test('a flag set while the agent works keeps the work from landing', async () => {
  const flagged = Object.values(job(1, { fields: 'decision_needed: true\n' }))[0];
  const box = night(job(1), { agent: `${DILIGENT}; printf %s '${flagged}' > "$CHECKOUT/${pathOf(1)}"` });
  expect(resultsOf(await box.work())).toEqual({ 'FEAT-001': 'waiting' });
  expect(box.git('log', '--format=%s')).toBe('Start\n');
});

test('a title full of shell syntax, and a flood of output that is not UTF-8, do no harm', async () => {
  const title = "Fix $(touch x) and `touch y` in Bob's cart";
  const box = night(job(1, { title }), { agent: `seq 40000; printf '\\377\\376'; ${DILIGENT}` });
  expect(resultsOf(await box.work())).toEqual({ 'FEAT-001': 'done' });
  expect(box.git('log', '-1', '--format=%s')).toContain(title);
  expect(box.git('show', '--name-only', '--format=')).toBe(`${pathOf(1)}\nsrc/FEAT-001.txt\n`);
  expect(box.git('status', '--porcelain')).toBe('');
});

test('proven work goes back to the agent when the issue has changed while it waited to land', async () => {
  const box = night(job(1), { agent: `echo 'export const a = 1;' > src/index.js` });
  box.write({ 'src/index.js': '// Mine\n' });
  expect(resultsOf(await box.work())).toEqual({ 'FEAT-001': 'waiting' });

  box.git('checkout', 'src/index.js');
  box.write({ [pathOf(1)]: `${box.read(pathOf(1))}\n## Notes\n\nExport b as well.\n` });
  box.commit();
  expect(resultsOf(await box.work())).toEqual({ 'FEAT-001': 'done' });
  expect(box.prompt('FEAT-001')).toContain('Export b as well.');
});
