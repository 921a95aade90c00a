import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { commaList } from '../../../src/cli/command.js';
import { exceptionCommand } from '../../../src/decisions/exceptions.js';
import { coupledPaths, pathsUnder } from '../../../src/decisions/scope.js';
import { addedLines } from '../../../src/rules/audit/read-changes.js';

test.each([
  ['cli/**/*.py', 'cli/a.py', 'lib/cli/a.py'],
  ['src/*.{ts,tsx}', 'src/a.tsx', 'src/a.js'],
  ['src/', 'src/deep/.a', 'srcs/a'],
  ['app/[id]/page.tsx', 'app/[id]/page.tsx', 'app/id/page.tsx'],
  ['app/(shop)/[team-id]/page.tsx', 'app/(shop)/[team-id]/page.tsx', 'app/page.tsx'],
  ['*.sql', 'db/1.sql', 'db/1.sqlite'],
])('%s matches %s, and not %s', (glob, inside, outside) => {
  expect(pathsUnder([glob], [inside, outside])).toEqual([inside]);
  expect(coupledPaths(glob, [inside, outside])).toEqual([inside]);
});

test("only a coupling's star crosses folders", () => {
  expect([coupledPaths('a/*.py', ['a/b/c.py']), pathsUnder(['a/*.py'], ['a/b/c.py'])]).toEqual([['a/b/c.py'], []]);
});

test('the exception that a finding offers covers its file, once a shell has read the command', () => {
  const name = fc.string({ unit: fc.constantFrom(...'ab \'"$`,{}[]()*?!\\é\t'), minLength: 1, maxLength: 8 });
  const paths = fc.sample(name, 150).map((one) => `src/${one}.js`);
  const lines = paths.map((path) => exceptionCommand({ id: 'R', category: '$(x)' }, [path], undefined));
  const script = `tiebreak() { printf '%s\\n' "\${10}"; }\n${lines.join('\n')}`;
  const given = execFileSync('sh', ['-c', script], { encoding: 'utf8' }).split('\n');
  expect(paths.filter((path, index) => pathsUnder(commaList(given[index]), [path, 'b']).join() !== path)).toEqual([]);
  expect(exceptionCommand({ id: 'R', category: 'c' }, ['!odd/a.js'], undefined)).toContain("--paths '?odd/a.js'");
});

test('the lines that do not count as added were there before, in that order', async () => {
  const lines = fc.array(fc.constantFrom('a', 'b', '', '+++ new/0', '@@ -1 +1 @@'));
  const pairs = fc.sample(fc.record({ before: lines, after: lines }), 100);
  for (const [index, added] of (await addedLines(pairs)).entries()) {
    const { before, after } = pairs[index];
    let from = 0;
    for (const line of after.filter((_, place) => !added.includes(place))) {
      from = before.indexOf(line, from) + 1;
      expect(from).toBeGreaterThan(0);
    }
  }
});
