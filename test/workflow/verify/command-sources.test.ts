import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findSources } from '../../../src/workflow/steps/verify/command-sources.js';

const FILES = {
  'package.json': `\ufeff${JSON.stringify({ scripts: { test: 'npm run unit && sh ci/e2e.sh', unit: 'npm test', start: 'x' } })}`,
  'web/package.json': JSON.stringify({ scripts: { lint: 'node lint.js' } }),
  'web/lint.js': './ci/all',
  'ci/e2e.sh': '# ./ci/all\n',
  'ci/all': '#!/bin/sh\r\nset -e\r\nmake check\r\n',
  Makefile: 'SRC := a.c\nall:\n\tcc $(SRC)\ncheck: unit\n\t@python3 tools/check.py\nunit:\n\t$(MAKE) check\n',
  'tools/check.py': '',
  'src/a.js': '',
};
const snapshot = {
  read: async (paths) =>
    new Map(paths.filter((path) => Object.hasOwn(FILES, path)).map((path) => [path, Buffer.from(FILES[path])])),
};

test.each([
  ['CI=1 npm test -- --run', ['package.json test', 'package.json unit', 'ci/e2e.sh']],
  ['cd web && pnpm lint', ['web/package.json lint', 'web/lint.js']],
  ['npm --prefix web run lint', ['web/package.json lint', 'web/lint.js']],
  ['timeout 60 ./ci/all', ['ci/all', 'Makefile check', 'Makefile unit', 'tools/check.py']],
  ['make -j4', ['Makefile']],
  ['bash -c "uv run python tools/check.py src/a.js"', ['tools/check.py']],
  ['sh -e ci/e2e.sh -c', ['ci/e2e.sh']],
  ['grep -q x src/a.js; node --check src/a.js; python -m pytest tools/check.py', []],
])('behind %s', async (command, expected) => {
  const found = (await findSources(snapshot, [command])).filter(({ text }) => text !== undefined);
  expect(found.map(({ path, part = '' }) => `${path} ${part}`.trim())).toEqual(expected);
});

test('any command line gives an end, and only files that exist', async () => {
  const word = fc.oneof(
    fc.string(),
    fc.constantFrom('npm', 'make', 'sh', '-c', '-f', 'cd', '&&', ...Object.keys(FILES)),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(word), async (words) => {
      const found = (await findSources(snapshot, [words.join(' ')])).filter(({ text }) => text !== undefined);
      expect(Object.keys(FILES)).toEqual(expect.arrayContaining(found.map(({ path }) => path)));
    }),
  );
});
