import { expect, test } from 'vitest';
import { listCriteria } from '../../../src/workflow/steps/review/checks.js';
import { placeFinder, withoutLockFiles, withoutPositions } from '../../../src/workflow/steps/review/places.js';
import { readDiff } from '../../../src/workspace/changes.js';
import { sandbox } from '../../support/sandbox.js';

const LINES = Array.from({ length: 20 }, (_, index) => `const value${index + 1} = ${index + 1};\n`).join('');

async function diffOf(before, after) {
  const box = sandbox({ '.ll/ll-config.json': {}, ...before });
  box.write(after);
  box.commit();
  return readDiff(await box.open(), { base: 'HEAD^', commit: 'HEAD' });
}

test('a quote is found only in its own file, and gets its real line', async () => {
  const diff = await diffOf(
    { 'src/a.js': LINES },
    {
      'src/a.js': LINES.replace('const value12 = 12;', '  return   clamp(days);'),
      'b/ä b.js': 'first();\r\n++ b/src/a.js\r\ndiff --git a/x b/x\r\nlast(1);\r\n',
      'logo.png': '\0',
    },
  );
  const find = placeFinder(diff, ['Still passing: 3 tests']);
  const place = (path, quote, may = undefined) => find({ path, quote }, may);
  expect(place('src/a.js', '+ return clamp(days);\n}')).toBe('src/a.js:12');
  expect(place('b/src/a.js:99', 'value12 = 12')).toBe('src/a.js:12 (removed)');
  expect(place('./src/a.js', 'const value14')).toBe('src/a.js:14');
  expect(place('b/ä b.js', 'last(1);')).toBe('b/ä b.js:4');
  expect(place('logo.png', '')).toBe('logo.png');
  for (const quote of ['', ';', 'return', 'last(1);', 'const value1 = 1;', 'return clamp(weeks);']) {
    expect(place('src/a.js', quote), quote).toBeUndefined();
  }
  expect(place('evidence', 'Still passing: 3 tests', { evidence: true })).toBe('the test results');
  expect([place('evidence', 'Still passing: 3 tests'), place('evidence', 'All is well', { evidence: true })]).toEqual([
    undefined,
    undefined,
  ]);
});

test('a change is the same wherever it stands, and lock files are only named', async () => {
  const change = (text) =>
    diffOf({ 'a.js': text }, { 'a.js': text.replace('= 12', '= 0'), 'web/yarn.lock': 'noise\n' });
  const [one, other] = [await change(LINES), await change(`// More.\n${LINES}`)];
  expect(one).not.toBe(other);
  expect(withoutPositions(one)).toBe(withoutPositions(other));
  expect(withoutLockFiles(one)).toMatch(/value12 = 0.*web\/yarn.lock\n\(a lock file/s);
  expect(withoutLockFiles(one)).not.toContain('noise');
});

test.each([
  ['## Acceptance Criteria\n\n- [ ] One\n  that wraps\n- [x] Two\n\n## Notes\n\n- No\n', ['One that wraps', 'Two']],
  ['### Done when\n\n1. It handles:\n   - tabs\n   - commas\n', ['It handles: tabs', 'commas']],
  ['## Definition of Done\r\n\r\nIt is fast.\r\n\r\nIt is small.\r\n', ['It is fast.', 'It is small.']],
  ['## Acceptance Criteria\n\n- [ ]\n', ['The work does what the issue asks: Export']],
])('the criteria of %j', (body, criteria) => {
  expect(listCriteria({ title: 'Export', text: `# Export\n\n${body}` })).toEqual(criteria);
});
