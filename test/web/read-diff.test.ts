import { chmodSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readFiles, readRows } from '../../src/web/page/review/read-diff.js';
import { readDiff } from '../../src/workspace/changes.js';
import { sandbox } from '../support/sandbox.js';

test("every kind of change in git's patch has its file, and no line is hidden", async () => {
  const lines = (last) => `${'same\n'.repeat(10)}${last}`;
  const box = sandbox({ 'é "q" b.sql': lines('-- a = 1;\n'), gone: 'x\n', old: 'moves\n', 'run.sh': 'go\n' });
  box.write({ 'é "q" b.sql': lines('++ a = 2;\n\rdiff --git \u202e'), 'logo.png': Buffer.from([0, 1]), empty: '' });
  box.git('mv', 'old', 'new');
  rmSync(box.path('gone'));
  chmodSync(box.path('run.sh'), 0o755);
  box.commit();
  const files = readFiles(await readDiff(await box.open(), { base: 'HEAD^', commit: 'HEAD' }));
  expect(files).toMatchObject([
    { name: 'empty', isCreate: true },
    { name: 'gone', isDelete: true, removed: 1 },
    { name: 'logo.png', isBinary: true },
    { name: 'old → new' },
    { name: 'run.sh', newMode: '100755' },
    { name: 'é "q" b.sql', added: 2, removed: 1 },
  ]);
  const drawn = readRows(files.at(-1)).map(({ kind, oldLine, newLine, parts }) => {
    const text = parts.map(({ text, changed }) => (changed ? `[${text}]` : text)).join('');
    return [kind, oldLine, newLine, text];
  });
  expect(drawn.filter(([kind]) => kind !== 'same')).toEqual([
    ['note', undefined, undefined, '7 unchanged lines'],
    ['removed', 11, undefined, '[--] a = [1];'],
    ['added', undefined, 11, '[++] a = [2];'],
    ['added', undefined, 12, '⟨U+000D⟩diff --git ⟨U+202E⟩'],
    ['note', undefined, undefined, ' No newline at end of file'],
  ]);
});
