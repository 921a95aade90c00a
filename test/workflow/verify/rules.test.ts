import { expect, test } from 'vitest';
import { refHash } from '../../../src/decisions/refs/ref.js';
import { FIX, workFixture } from './fixture.js';

const LOG = '.ll/decisions.yaml';
const rule = (id, check, more = {}) => ({
  id,
  type: 'rule',
  rule: `Rule ${id}`,
  enforcement: 'required',
  check,
  ...more,
});
const NO_EVAL = rule('R-1', { forbid: 'eval' }, { rationale: 'It runs input' });
const EXCEPTION = { id: 'X-1', type: 'exception', rule_ref: 'R-1', issue: 'BUG-001' };
const BREAK = 'echo "total = eval(x)" > src/cart.py';

test('an uncommitted exception or retirement lifts nothing', async () => {
  const box = await workFixture({ [LOG]: [NO_EVAL] });
  const { reason, feedback } = await box.check(BREAK);
  expect(reason).toMatch(/^audit fails: src\/cart.py:1: /);
  expect(feedback).toContain('Required rule R-1: Rule R-1\n  Reason: It runs input');
  expect(feedback).not.toMatch(/decisions add|git add/);
  box.write({ [LOG]: [{ ...NO_EVAL, status: 'deprecated' }] });
  expect((await box.check()).ok).toBe(false);
  box.write({ [LOG]: [NO_EVAL, EXCEPTION] });
  await expect(box.check()).rejects.toThrow('Exception X-1 covers this, but is not committed');
  // The repair that this rejection leads to brings the exception in.
  box.git('commit', '-qam', 'Allow it');
  expect((await box.check()).ok).toBe(false);
});

test('a committed exception holds, advice only warns, and an uncommitted rule binds at once', async () => {
  const log = [NO_EVAL, EXCEPTION, rule('R-2', { forbid: 'total' }, { enforcement: 'advisory' })];
  const box = await workFixture({ [LOG]: log });
  expect((await box.check(BREAK)).ok).toBe(true);
  expect(box.warnings).toContainEqual({ message: expect.stringMatching(/^BUG-001: .*advisory rule R-2/) });
  box.write({ [LOG]: [...log, rule('R-3', { forbid: 'eval' })] });
  expect((await box.check()).reason).toContain('required rule R-3');
  box.write({ '.ll/decisions.d/bad.json': '{' });
  await expect(box.check()).rejects.toThrow('.ll/decisions.d/bad.json');
});

test("a rule's command runs on the work, and its script is not the work's to change", async () => {
  const files = { [LOG]: [rule('R-1', { command: 'sh rule.sh' })], 'rule.sh': '! grep eval src/cart.py\n' };
  const box = await workFixture(files);
  expect((await box.check(BREAK)).feedback).toContain('| total = eval(x)');
  expect((await box.check('echo true >> rule.sh')).reason).toContain('rule.sh (it checks the work)');
  expect((await box.check(`git checkout main -- rule.sh; ${FIX}`)).ok).toBe(true);
});

const citing = (text) => [{ id: 'D-1', refs: [{ path: 'spec.txt', source: 'x', hash: refHash(Buffer.from(text)) }] }];

test('work that makes verify fail is rejected', async () => {
  const box = await workFixture({ [LOG]: citing('a\n'), 'spec.txt': 'a\n' });
  expect((await box.check('echo b > spec.txt')).reason).toMatch(/^verify fails: .*spec.txt .*does not match its hash/);
});

test('a log that failed verify before is not sent to the agent for repair', async () => {
  const box = await workFixture({ [LOG]: citing('a\n') });
  await expect(box.check(FIX)).rejects.toThrow('No work can land until `tiebreak verify` passes');
});
