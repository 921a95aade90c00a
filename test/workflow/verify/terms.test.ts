import { expect, test } from 'vitest';
import { markAsGenerated } from '../../../src/issues/authored-text.js';
import { readTerms } from '../../../src/workflow/steps/verify/terms.js';
import { isTestFile, splitChange } from '../../../src/workflow/steps/verify/test-files.js';

const CONFIG = { project: { test_dir: 'checks', src_dir: 'src/' }, workflow: { proof: 'tests' } };
const terms = (about) => readTerms({ title: 'Totals are wrong', text: '', labels: [], fields: {}, ...about }, CONFIG);

test.each([
  ['Add tests for refunds', true, false],
  ['Fix the flaky checkout test', true, false],
  ['Test mode crashes', false, false],
  ['Fix the rounding and add tests', false, false],
  ['Fix the links in the README', false, true],
  ['Manual retry is broken', false, false],
  ['Export docs to PDF', false, false],
  ['Search skips the README', false, false],
])('"%s" asks for tests: %s, for docs: %s', (title, asksForTests, asksForDocs) => {
  expect(terms({ title })).toMatchObject({ asksForTests, asksForDocs });
});

test("only the author's own list frees a test file", () => {
  const item = '- `test/cart.test.js`';
  const lists = (...lines) => terms({ text: `${lines.join('\n')}\n` }).lists('test/cart.test.js');
  expect(lists('## Files to Modify', item)).toBe(true);
  expect(lists('## Summary', item)).toBe(false);
  expect(lists('## Files to Modify', ...markAsGenerated('wire', [item]))).toBe(false);
  expect(lists('## Question from the Agent', '### Files to Modify', item)).toBe(false);
});

test('a proof field is read as people type it, and a wrong one is an error', () => {
  expect(terms({ fields: { proof: ' Commands' } }).proof).toBe('commands');
  expect(() => terms({ fields: { proof: 'none' } })).toThrow('proof cannot be "none"');
});

test('tests are known by their folder, their name, or project.test_dir', () => {
  const tests = ['a/testdata/x.json', 'src/a.test.ts', 'a_test.go', 'conftest.py', 'jest.config.js', 'checks/a.js'];
  const code = ['src/contest.py', 'src/latest.js', 'src/main/java/AbTest.java', 'attest/a.go'];
  expect([...tests, ...code].filter((path) => isTestFile(path, CONFIG))).toEqual(tests);
});

test("a runner's settings are taken apart from the rest of a manifest", () => {
  const manifest = (version, grep) => JSON.stringify({ version, mocha: { grep }, scripts: { build: `${version}` } });
  const { withOldTests, withOldCode, changesCode } = splitChange('package.json', manifest(1, 'a'), manifest(2, 'b'));
  expect([withOldTests, withOldCode].map((text) => JSON.parse(text))).toEqual(
    [manifest(2, 'a'), manifest(1, 'b')].map((text) => JSON.parse(text)),
  );
  expect(changesCode).toBe(true);
  expect(splitChange('package.json', manifest(1, 'a'), manifest(2, 'a'))).toBeUndefined();
});
