import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseJunit } from '../../../src/workflow/steps/verify/runners/junit.js';
import { unmatchedTests } from '../../../src/workflow/steps/verify/runners/results.js';
import { sandbox } from '../../support/sandbox.js';
import { record } from './record.js';

const SUITE = `const { describe, it } = require('node:test');
describe('cart', () => {
  it('adds', () => { require('child_process').execSync('node inner.js; true', { env: { ...process.env, NODE_TEST_CONTEXT: '' } }); });
  it('rounds', () => { throw new Error('off by one'); });
  it.skip('taxes', () => {});
});`;

test.each(['node --test', 'node test/cart.js', 'NODE_OPTIONS=--no-warnings node --test --test-reporter=dot'])(
  'node:test gives its names through `%s`, but not those of a runner that a test starts',
  async (command) => {
    const box = sandbox(
      { 'test/cart.js': SUITE, 'inner.js': "require('node:test')('inner', () => {});" },
      { git: false },
    );
    const { exitCode, lines, failure } = await record(box.root, command);
    expect([exitCode, ...lines]).toEqual([
      1,
      'failed test/cart.js: cart > rounds',
      'passed test/cart.js: cart > adds',
      'skipped test/cart.js: cart > taxes',
    ]);
    expect(failure).toContain('off by one');
  },
);

test('a report is read from a file, a folder or a glob, but never one that was there before', async () => {
  const xml = '<testsuite name="s"><testcase name="a"/></testsuite>';
  const box = sandbox({ 'out/old.xml': xml.replace('"a"', '"old"') }, { git: false });
  for (const report of ['out', 'out/*.xml', 'out/new.xml']) {
    expect((await record(box.root, `echo '${xml}' > out/new.xml`, { report })).lines).toEqual(['passed s: a']);
  }
  expect((await record(box.root, 'true', { report: 'out/new.xml' })).lines).toEqual([]);
  await expect(record(box.root, 'true', { report: '../x.xml' })).rejects.toThrow('inside the project');
});

test('JUnit: any name comes back, whatever a test printed, and a report that is cut off adds no pass', () => {
  const escaped = (text) => text.replace(/[<>&"]/g, (sign) => `&#${sign.charCodeAt(0)};`);
  const marks = { passed: '', skipped: '<skipped/>', failed: '<error message="m"><![CDATA[<testcase/>]]></error>' };
  const cases = fc.array(fc.record({ name: fc.string(), outcome: fc.constantFrom(...Object.keys(marks)) }));
  fc.assert(
    fc.property(cases, fc.nat(), (tests, cut) => {
      const body = tests.map(
        ({ name, outcome }) =>
          `<testcase classname="C" name="${escaped(name)}"><system-out>\u001b[0m</system-out>${marks[outcome]}</testcase>`,
      );
      const xml = `\uFEFF<?xml version="1.0"?><testsuites><testsuite>${body.join('\n')}</testsuite></testsuites>`;
      expect(parseJunit(xml)).toMatchObject(tests);
      const some = parseJunit(xml.slice(0, cut % xml.length));
      expect(some).toMatchObject(tests.slice(0, some.length));
    }),
  );
});

test('a test may move to another file, but one of two with the same name may not go', () => {
  const tests = (...labels) => labels.map((label) => ({ group: label[0], name: label[2] }));
  expect(unmatchedTests(tests('a:x', 'a:y'), tests('b:x', 'a:y'))).toEqual([]);
  expect(unmatchedTests(tests('a:x', 'b:x'), tests('b:x'))).toEqual(tests('a:x'));
});
