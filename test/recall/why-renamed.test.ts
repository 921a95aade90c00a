import { expect, test } from 'vitest';
import { whyPath } from '../../src/recall/why/path.js';
import { sandbox } from '../support/sandbox.js';

const entry = (id, files) => ({
  ...{ id, type: 'decision', timestamp: '2026-01-01T00:00:00Z', category: 'design' },
  ...{ rule: `Statement ${id}`, rationale: 'It is simpler.', files },
});

test('an entry left behind by two renames is shown, but not as governing', async () => {
  const box = sandbox({
    '.ll/decisions.yaml': [entry('moved', ['src/a.ts']), entry('deleted', ['src/gone.ts'])],
    'src/a.ts': 'export const store = new Map();\n',
    'src/gone.ts': 'something else entirely\n',
  });
  box.git('mv', 'src/a.ts', 'src/b.ts');
  box.commit();
  box.git('mv', 'src/b.ts', 'src/c d.ts');
  box.git('rm', '-q', 'src/gone.ts');
  box.commit();
  const answer = await whyPath(await box.open(), { path: 'src/c d.ts' });
  expect(answer).toMatchObject({ grounded: false, before_rename: [{ id: 'moved', path: 'src/a.ts' }] });
});
