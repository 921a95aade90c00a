import { expect, onTestFinished, test } from 'vitest';
import { withoutStyles } from '../../src/cli/output.js';
import { formatSummary } from '../../src/cli/run/summary.js';

const reason = `${'Something went wrong. '.repeat(6)}Do this to mend it.`;
const scores = { consistency: 1, simplicity: 1, testability: 1, risk: 1 };
const summarizeRun = (questions) =>
  formatSummary({
    issues: [{ id: 'FEAT-1234', result: 'waiting', reason, headline: reason, gaps: [], questions }],
    remaining: [],
    stopped: null,
    usage: { requests: 0 },
  });

test('a reason that no question repeats is given whole, with its remedy', () => {
  expect(summarizeRun([])).toContain(reason);
});

test('the result row and the score table fit a terminal of 80 columns', () => {
  const { columns } = process.stdout;
  process.stdout.columns = 80;
  onTestFinished(() => {
    process.stdout.columns = columns;
  });
  const options = ['A', 'B'].map((label) => ({ label, title: reason, scores, total: 12, vetoes: [] }));
  const summary = summarizeRun([{ id: 'q1', question: 'Which?', state: 'waiting', reason, options, suggested: 'A' }]);
  expect(summary.split('\n').filter((line) => withoutStyles(line).length > 80)).toEqual([
    expect.stringContaining('Waiting:'),
  ]);
});
