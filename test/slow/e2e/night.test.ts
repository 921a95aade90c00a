import { expect, test } from 'vitest';
import { DILIGENT } from '../../support/agent-project.js';
import { resultsOf } from '../../workflow/run/backlog.js';
import { after, timeline, watch } from '../../workflow/run/observe.js';
import { byIssue, job, jobs, night } from './overnight/night.js';

const plans = (path) => ({ body: `## Integration Map\n\n### Files to Modify\n\n- \`${path}\`\n` });

test('an urgent dependant starts as soon as its prerequisite lands; those of a failed issue are blocked', async () => {
  const files = [job(1), job(2), job(3, { ...after(1), priority: 'P1' }), job(4, after(2)), job(5, after(4))];
  const box = night(Object.assign({}, ...files), {
    agent: byIssue({ 2: 'exit 1', 3: `test -f src/FEAT-001.txt && ${DILIGENT}` }, DILIGENT),
  });
  const { issues, until } = await box.work();
  expect([until, box.calls()]).toEqual(['done', ['FEAT-001', 'FEAT-003', 'FEAT-002']]);
  expect(Object.fromEntries(issues.map(({ id, result, reason }) => [id, `${result}: ${reason}`]))).toMatchObject({
    'FEAT-002': expect.stringMatching(/^failed.*branch tiebreak\/FEAT-002/s),
    'FEAT-003': expect.stringMatching(/^done/),
    'FEAT-004': 'blocked: It depends on FEAT-002, which failed.',
    'FEAT-005': 'blocked: It depends on FEAT-002, which failed.',
  });
});

test.each([
  ['avoid', /^\+\d \+\d .*-1 .*\+2/],
  ['ignore', /^\+\d \+\d \+\d/],
])('with overlap set to %s, issues that plan the same file take turns or do not', async (overlap, order) => {
  const files = { ...job(1, plans('src/index.js')), ...job(2, plans('src/index.js')), ...job(3, plans('src/b.js')) };
  const { onProgress, text } = timeline();
  await night(files, { agent: 'exit 1' }).work({ workers: 3, overlap, onProgress });
  expect(text()).toMatch(order);
});

test('a kept branch is not implemented again, and its dependant waits for the merge', async () => {
  const box = night({ ...job(1), ...job(2, after(1)) });
  for (const _run of [1, 2]) {
    expect((await box.work({ land: 'branch' })).issues).toContainEqual(
      expect.objectContaining({ id: 'FEAT-002', reason: 'It depends on FEAT-001, which is not merged yet.' }),
    );
  }
  expect(box.calls()).toEqual(['FEAT-001']);
});

test('when attempts run out, the agent that is at work may still land', async () => {
  const box = night(jobs(3), { config: { workflow: { max_attempts_per_run: 1 } } });
  const report = await box.work({ workers: 2 });
  expect(report).toMatchObject({ stopped: expect.stringContaining('max_attempts_per_run'), exhausted: true });
  expect([Object.values(resultsOf(report)), report.remaining.length, box.calls().length]).toEqual([['done'], 2, 1]);
});

test("a watching run lands work once the user's edit is out of its way", async () => {
  const box = night(job(1), { agent: 'echo "export const a = 1;" > src/index.js' });
  box.write({ 'src/index.js': 'mine\n' });
  const watching = watch(box);
  await watching.idleAfter('FEAT-001 waiting');
  box.git('checkout', 'src/index.js');
  await watching.idleAfter('FEAT-001 done');
  expect([resultsOf(await watching.end()), box.calls()]).toEqual([{ 'FEAT-001': 'done' }, ['FEAT-001']]);
});
