import { SaxesParser } from 'saxes';
import type { TestResult } from './results.js';

/** The test cases of a JUnit report. One that is cut off gives those that are complete. */
export function parseJunit(xml: string): TestResult[] {
  const tests: TestResult[] = [];
  const suites: string[] = [];
  let open: { -readonly [Key in keyof TestResult]: TestResult[Key] } | undefined;
  let inFailure = false;
  const parser = new SaxesParser();
  // Runners copy control characters from a test's output, which XML forbids.
  parser.on('error', () => undefined);
  parser.on('opentag', ({ name, attributes }) => {
    if (name === 'testsuite') suites.push(attributes.name ?? '');
    if (name === 'testcase') {
      const group = attributes.classname ?? attributes.file ?? suites.at(-1) ?? '';
      const outcome = /^(notrun|skipped|disabled)$/.test(attributes.status ?? '') ? 'skipped' : 'passed';
      open = { runner: 'junit', group, name: attributes.name ?? '', outcome };
    }
    if (!open) return;
    if (name === 'skipped' && open.outcome !== 'failed') open.outcome = 'skipped';
    if (name !== 'failure' && name !== 'error') return;
    inFailure = true;
    open.outcome = 'failed';
    open.output = `${attributes.message ?? ''}\n`;
  });
  const onText = (text: string): void => {
    if (open && inFailure) open.output += text;
  };
  parser.on('text', onText);
  parser.on('cdata', onText);
  parser.on('closetag', ({ name }) => {
    if (name === 'failure' || name === 'error') inFailure = false;
    if (name === 'testsuite') suites.pop();
    if (name !== 'testcase' || !open) return;
    tests.push(open);
    open = undefined;
  });
  parser.write(xml).close();
  return tests;
}
