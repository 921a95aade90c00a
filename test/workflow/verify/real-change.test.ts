import fc from 'fast-check';
import { expect, test } from 'vitest';
import { requireRealChange } from '../../../src/workflow/steps/verify/real-change.js';
import { readTerms } from '../../../src/workflow/steps/verify/terms.js';

const CODE_ISSUE = { title: 'Totals are wrong', text: '## Summary\n\nSum them.\n' };

function isWork([path, old, now], about = {}) {
  const issue = { type: 'BUG', labels: [], fields: {}, ...CODE_ISSUE, ...about };
  const side = (text) => (text === null ? undefined : `blob ${text}`);
  const lines = (text) => (text ? text.split('\n') : []);
  const edit = { path, before: side(old), after: side(now), old: lines(old), now: lines(now) };
  const terms = readTerms(issue, { project: { test_dir: 'tests', src_dir: 'src' }, workflow: {} });
  return requireRealChange({ issue, terms }, [edit]).length === 0;
}

test.each([
  ['src/a.js', 'a()', 'a()\n// All done.'],
  ['src/a.py', 'a()', '# BUG-001 has been implemented\na()'],
  ['src/out.txt', null, 'all done'],
  ['out', null, 'Done'],
  ['NOTES.txt', null, 'I looked at the cart and thought about it.'],
  ['IMPLEMENTATION_SUMMARY.md', null, '# Summary\nThe cart now sums.'],
  ['README.md', 'Shop', 'Shop\nThe cart now sums.'],
  ['src/a.js', 'a()', '  a()\n'],
  ['src/a.js', null, ' \n'],
])('no work: %s from %j to %j', (...edit) => expect(isWork(edit)).toBe(false));

test.each([
  ['src/a.py', 'if a:\n  b()\nc()', 'if a:\n  b()\n  c()'],
  ['src/a.sh', 'for a in b; do\nc', 'for a in b; do\nc\ndone'],
  ['src/a.js', 'a()', 'a()\nstatus = done'],
  ['src/a.js', 'say("a  b")', 'say("a b")'],
  ['src/a.js', 'a()\nb()', 'b()\na()'],
  ['src/a.js', 'a()\nb()', 'a()'],
  ['src/a.js', 'a()', null],
  ['run.sh', 'the same, with a new mode', 'the same, with a new mode'],
  ['src/status.js', null, 'export const a = 1;'],
  ['requirements.txt', 'a', 'a\nb'],
])('work: %s from %j to %j', (...edit) => expect(isWork(edit)).toBe(true));

test('what the issue asks for is work, be it prose, layout or an empty marker file', () => {
  const guide = ['docs/cart.md', null, 'How totals are summed.'];
  expect(isWork(guide, { title: 'Document the cart' })).toBe(true);
  expect(isWork(guide, { labels: ['docs'] })).toBe(true);
  expect(isWork(guide, { text: '## Files to Modify\n\n- `docs/cart.md`\n' })).toBe(true);
  expect(isWork(guide, { text: 'Mend the docs too.\n\n## Files to Modify\n\n- `src/cart.js`\n' })).toBe(false);
  expect(isWork(['docs/cart.md', null, 'All done'], { title: 'Document the cart' })).toBe(false);
  expect(isWork(['a.js', 'a()', '  a()'], { title: 'Fix the indentation' })).toBe(true);
  expect(isWork(['shop/py.typed', null, ''], { title: 'Ship py.typed' })).toBe(true);
  expect(isWork(['src/a.js', null, ''], { title: 'Add a.js' })).toBe(false);
});

test('no padding of lines is work, and any new statement is', () => {
  const padded = fc.array(fc.tuple(fc.stringMatching(/^[a-z]{1,8}\(\);$/), fc.stringMatching(/^[ \t\n]{0,3}$/)));
  fc.assert(
    fc.property(padded, (rows) => {
      const old = ['start();', ...rows.map(([line]) => line)].join('\n');
      const now = [' start();', ...rows.map(([line, space]) => space + line + space)].join('\n');
      expect([isWork(['a.js', old, now]), isWork(['a.js', old, `${now}\nstart();`])]).toEqual([false, true]);
    }),
  );
});
