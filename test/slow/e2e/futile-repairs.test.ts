import { expect, test } from 'vitest';
import { job, jobs, night, RULE, RULE_PATH } from './overnight/night.js';

const BUSY = 'echo "export {};" >> src/more.js';
const RED = 'echo "FAIL test/old.test.js"; echo "1 failed, $(ls src | wc -l) passed"; test -f src/mended.js';
const testing = (test_cmd) => ({ project: { test_cmd } });

test('a red base costs no agent', async () => {
  const box = night(jobs(2), { agent: BUSY, config: testing(RED) });
  const { stopped, remaining } = await box.work();
  expect(stopped).toMatch(/^on main .*FAIL test\/old.test.js \| 1 failed, +1 passed.*Make it pass on main/s);
  expect([box.calls(), remaining]).toEqual([[], ['FEAT-001', 'FEAT-002']]);
});

test.each([1, 2])('on a red base, the issue that mends it goes first, with %i workers', async (workers) => {
  const files = { ...job(1), ...job(2, { title: 'Mend the red test' }) };
  const box = night(files, { agent: `echo "export {};" > src/mended.js; ${BUSY}`, config: testing(RED) });
  await box.work({ workers });
  expect([box.calls(), box.landed().sort()]).toEqual([
    ['FEAT-002', 'FEAT-001'],
    ['FEAT-001', 'FEAT-002'],
  ]);
});

test('while the base stays red, only the issue that is to mend it gets an agent', async () => {
  const files = { ...job(1), ...job(2, { title: 'Mend the red test' }) };
  const box = night(files, { agent: 'exit 1', config: testing(RED) });
  const { issues } = await box.work();
  expect(issues[0]).toMatchObject({ result: 'failed', reason: expect.stringContaining('before any work') });
  expect([box.calls(), box.landed()]).toEqual([['FEAT-002'], []]);
});

test.each([{ title: 'Mend the red test' }, { body: 'See old.test.js.' }])(
  'an issue about it is repaired: %o',
  async (about) => {
    const agent = `if [ -f src/more.js ]; then echo "export {};" > src/mended.js; fi; ${BUSY}`;
    const box = night(job(1, about), { agent, config: testing(RED) });
    await box.work();
    expect([box.calls().length, box.landed()]).toEqual([2, ['FEAT-001']]);
    expect(box.prompt('FEAT-001')).toContain('It also fails on main');
  },
);

test('an uncommitted exception costs no repair, and the work lands once it is committed', async () => {
  const box = night({ ...job(1), [RULE_PATH]: RULE }, { agent: 'echo "redis();" > src/cache.js' });
  const exception = { id: 'X-1', type: 'exception', timestamp: RULE.timestamp, rule_ref: RULE.id, issue: 'FEAT-001' };
  box.write({ '.ll/decisions.d/X-1.json': exception });
  const { issues } = await box.work();
  expect(issues[0].reason).toMatch(/X-1 covers this, but is not committed.*git add .ll\/decisions.d\/X-1.json/);
  expect(box.calls()).toHaveLength(1);
  box.git('add', '.ll/decisions.d');
  box.git('commit', '-qm', 'Allow it');
  await box.work();
  expect(box.landed()).toEqual(['FEAT-001']);
});

test('a run without commands warns before its first step', async () => {
  const box = night(job(1), { agent: 'exit 1' });
  const atStart = [];
  await box.work({ onProgress: ({ type }) => type === 'started' && atStart.push(...box.warnings) });
  expect(atStart).toContainEqual(expect.objectContaining({ remedy: 'Set project.test_cmd.' }));
});
