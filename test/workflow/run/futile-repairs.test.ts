import { expect, test } from 'vitest';
import { troubleIn } from '../../../src/workflow/steps/verify/base-failure.js';
import { job, jobs, night, RULE, RULE_PATH } from '../../overnight/night.js';

const BUSY = 'echo "export {};" >> src/more.js';
const RED = 'echo "FAIL test/old.test.js"; echo "1 failed, $(ls src | wc -l) passed"; test -f src/mended.js';
const testing = (test_cmd) => ({ project: { test_cmd } });

test('a command that fails alike on the base costs no repair, and the base is tried once', async () => {
  const box = night(jobs(2), { agent: BUSY, config: testing(`ls src >> ../seen; ${RED}`) });
  const { issues } = await box.work();
  expect(box.calls()).toEqual(['FEAT-001', 'FEAT-002']);
  for (const { result, reason } of issues) {
    expect(result).toBe('failed');
    expect(reason).toMatch(/same way on main .*FAIL test\/old.test.js \| 1 failed, +2 passed.*Make it pass on main/s);
  }
  expect(box.read('.worktrees/seen')).toBe('index.js\nmore.js\nindex.js\nindex.js\nmore.js\n');
  expect(box.read('.worktrees/FEAT-001/src/more.js')).toBe('export {};\n');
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

test('failures are told apart by what is wrong, not by times or by what passed', () => {
  const output = (got, passed, time) => [
    `✓ adds ${passed}`,
    `expected 5, got ${got}`,
    `1 failed, ${passed} passed in ${time}s`,
  ];
  expect(troubleIn(output(3, 7, 0.2))).toBe(troubleIn(output(3, 9, 1.5)));
  expect(troubleIn(output(3, 7, 0.2))).not.toBe(troubleIn(output(4, 7, 0.2)));
});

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
