import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { formatPathAnswer } from '../../src/cli/recall/path-text.js';
import { whyPath } from '../../src/recall/why/path.js';
import { datedHistory, day, fragments } from '../support/dated-history.js';
import { sandbox } from '../support/sandbox.js';

const MARKED = 'const a = 1;\r\n// WHY: floats lose cents, so money is kept in integers.\r\n';

test('a governed file gets its entries, their lineage, and whether it has changed since', async () => {
  const box = datedHistory([
    [1, 'Start', { 'src/a.ts': '1', 'src/b.ts': '1' }],
    [4, 'Edit', { 'src/a.ts': '2' }],
  ]);
  box.write(
    fragments(
      { id: 'old', files: ['src/a.ts'], timestamp: day(1) },
      { id: 'new', files: ['src/a.ts'], supersedes: 'old' },
      { id: 'other', files: ['src/b.ts'] },
      { id: 'rule', type: 'rule', enforcement: 'required', check: { paths: ['src'], forbid: 'x' }, timestamp: day(9) },
      { id: 'tie', type: 'coupling', if_changed: 'src/a*', then_check: ['docs/a.md'], timestamp: '' },
      { id: 'global', type: 'rule', enforcement: 'required' },
      { id: 'idea', status: 'proposed', files: ['src'] },
      { id: 'refused', status: 'dismissed', files: ['src'] },
    ),
  );
  const project = await box.open();
  const answer = await whyPath(project, { path: box.path('src/a.ts') });
  expect(answer).toMatchObject({
    path: 'src/a.ts',
    grounded: true,
    basis: 'log',
    results: [
      { id: 'rule', changed_since: false },
      { id: 'new', changed_since: true, last_changed: day(4), lineage: [{ id: 'old' }, { id: 'new' }] },
      { id: 'tie', changed_since: null },
    ],
    everywhere: [{ id: 'global' }],
    not_binding: [{ id: 'idea', status: 'proposed' }],
    commits: [],
  });
  expect(formatPathAnswer(answer)).toContain('lineage: old (superseded) → new (active)');
  const { results } = await whyPath(project, { path: 'src/' });
  const changed = Object.fromEntries(results.map(({ id, changed_since }) => [id, changed_since]));
  expect(changed).toEqual({ rule: false, new: true, other: false, tie: null });
});

test('with only a proposal, it falls back to history and comments, and says so', async () => {
  const edits = [2, 3, 4, 5, 6].map((number) => [number, `Edit ${number}`, { 'src/a.ts': MARKED + number }]);
  const box = datedHistory([[1, 'Add money\n\nInvoices need it.\n\nSigned-off-by: T', { 'src/a.ts': '' }], ...edits]);
  box.write({ ...fragments({ id: 'idea', status: 'proposed', files: ['src'] }), 'fresh.ts': MARKED });
  const project = await box.open();
  const answer = await whyPath(project, { path: './src/a.ts' });
  expect(answer).toMatchObject({ grounded: false, basis: 'git_history', results: [], comments: [{ line: 2 }] });
  expect(answer.commits.map(({ subject }) => subject.at(-1)).join('')).toBe('65432y');
  expect(answer.commits.at(-1).body).toBe('Invoices need it.');
  expect(formatPathAnswer(answer)).toContain('Falling back to its git history');
  expect((await whyPath(project, { path: 'fresh.ts' })).basis).toBe('comment');
  for (const path of ['src', '.']) expect((await whyPath(project, { path })).commits).toHaveLength(5);
  expect(await whyPath(project, { path: '--all' })).toMatchObject({ basis: 'none', exists: false });
});

test('without git it reads comments, but none from outside the project', async () => {
  const box = sandbox(
    {
      'app/.ll/ll-config.json': {},
      'app/a.py': '# We use a list instead of a set because the order of rows matters.\n',
      'app/logo.png': Buffer.from([137, 80, 0, 0, 1, 0, 200, 7, 0]),
      'outside.ts': MARKED,
    },
    { git: false },
  );
  symlinkSync(box.path('outside.ts'), box.path('app/link.ts'));
  const project = await box.open({ cwd: box.path('app') });
  const answer = await whyPath(project, { path: 'a.py' });
  expect(answer).toMatchObject({ basis: 'comment', comments: [{ line: 1 }], history: { state: 'no_git' } });
  for (const path of ['link.ts', 'logo.png']) expect((await whyPath(project, { path })).basis).toBe('none');
  await expect(whyPath(project, { path: '../outside.ts' })).rejects.toThrow('not a path in the project');
});
