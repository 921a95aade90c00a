import { symlinkSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { imports } from '../../../src/formats/importers.js';
import { readIssue } from '../../../src/issues/read-issue.js';
import { namesIn } from '../../../src/issues/research/names.js';
import { openRepository } from '../../../src/issues/research/repository.js';
import { plannedFiles } from '../../../src/issues/research/research.js';
import { hitsIn } from '../../../src/project/sources.js';
import { sandbox } from '../../support/sandbox.js';
import { CODE, issueText, stepFixture } from '../../support/step-fixture.js';

test('finds paths and symbols as people write them', () => {
  const names = namesIn([
    'See `src/a.ts:12-20`, **lib/b.py**, [docs](docs/c.md#top) and app/[id]/page.tsx. Also `.github/ci.yml`.',
    '`Cart.total(items)`, `d.py::load_rows`, parseRow and save() on Node.js, e.g. and/or 1.2',
    'Not https://example.com/x.js, /etc/app.conf, ../up.js, `src/*.ts` or `two words`',
  ]);
  expect(names.paths).toEqual(['src/a.ts', 'lib/b.py', 'docs/c.md', 'app/[id]/page.tsx', '.github/ci.yml', 'd.py']);
  expect(names.symbols).toEqual(['total', 'load_rows', 'parseRow', 'save']);
});

test.each([
  ['src/b.ts', "import { a } from './a.js';", 'src/a.ts', true],
  ['src/x/b.ts', "import { a } from './a.js';", 'src/a.ts', false],
  ['src/b.js', "const a = require('./a');", 'src/a/index.js', true],
  ['src/b.ts', "} from '@/lib/a';", 'src/lib/a.ts', true],
  ['src/b.ts', "import path from 'path';", 'src/path.ts', false],
  ['src/b.ts', "// import { a } from './a.js';", 'src/a.ts', false],
  ['tests/test_a.py', 'from shop.a import total', 'src/shop/a.py', true],
  ['shop/x/b.py', 'from .. import z, a as cart', 'shop/a.py', true],
  ['main.py', 'import json', 'shop/json.py', false],
  ['cmd/main.go', '\t"example.com/shop/store"', 'store/disk.go', true],
  ['src/main.rs', 'use crate::store::Disk;', 'src/store.rs', true],
  ['main.c', '#include "store.h"', 'store.h', true],
])('%s with %s imports %s: %s', (path, text, target, expected) => {
  expect(imports({ path, line: 1, text }, target)).toBe(expected);
});

test('hits are the lines that hold the whole word', () => {
  const line = fc.array(fc.constantFrom('ab', 'abc', ' ', '.', '_'), { maxLength: 6 }).map((parts) => parts.join(''));
  const property = fc.property(fc.array(line, { maxLength: 15 }), (lines) => {
    const expected = lines.flatMap((text, index) =>
      /\bab\b/.test(text) ? [{ path: 'f', line: index + 1, text }] : [],
    );
    expect(hitsIn('f', lines.join('\n'), 'ab')).toEqual(expected);
  });
  fc.assert(property, { seed: 1 });
});

test('sees tracked files only, and neither issues, the log nor links', async () => {
  const outside = sandbox({ 'far.js': 'function cartTotal() {}' }, { git: false });
  const box = stepFixture(issueText('cartTotal'), { ...CODE, '.ll/notes.md': 'cartTotal' }, { git: true });
  symlinkSync(outside.path('far.js'), box.path('src/far.js'));
  box.commit();
  box.write({ 'src/untracked.js': 'cartTotal()' });
  const repository = await openRepository(await box.open());
  const hits = await repository.search(['cartTotal', '--help']);
  expect([...new Set(hits.get('cartTotal').map(({ path }) => path))]).toEqual(Object.keys(CODE));
  expect(['cart.js', 'src/', 'src/far.js', 'src/untracked.js'].map(repository.hasPath)).toEqual([
    true,
    true,
    false,
    false,
  ]);
});

test.each([
  [
    'the list',
    '`src/checkout.js`\n\n### Files to Modify\n- `cart.js` — as `test/cart.test.js` does\n',
    ['src/cart.js'],
  ],
  ['the prose', 'Fix src/cart.js.\n\n## Related\n\n`src/checkout.js`\n', ['src/cart.js']],
  ['a symbol', '`cartTotal` is wrong.\n', ['src/cart.js']],
  ['new files', 'Fix src/cart.js.\n\n### Files to Create\n- `src/tax.js`\n', ['src/tax.js', 'src/cart.js']],
  [
    'the chosen option',
    '## Proposed Solution\n\n**Option A**: Fix `src/cart.js`.\n\n**Option B**: Fix `src/checkout.js`.\n\n> **Selected:** Option B\n',
    ['src/checkout.js'],
  ],
])('takes the planned files from %s', async (_name, body, expected) => {
  const project = await stepFixture(issueText(body)).open();
  const planned = await plannedFiles(project, await readIssue(project, 'BUG-001'));
  expect(planned.map(({ path }) => path)).toEqual(expected);
});
