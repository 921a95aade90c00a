import { describe, expect, test } from 'vitest';
import { deriveFromWording } from '../../src/rules/author/derive.js';
import { addWithCheck, amendWithCheck, promoteWithCheck } from '../../src/rules/author/write-rule.js';
import { sandbox } from '../support/sandbox.js';

const RULE = { type: 'rule', category: 'design', rule: 'Keep it simple' };
const both = (...names) => ({ forbid_dependency: names, forbid_import: names });

describe('a check from the words of a rule', () => {
  test.each([
    ['No new dependencies.', { forbid_dependency: ['*'] }],
    ["Don't add any new third-party packages", { forbid_dependency: ['*'] }],
    ['Never use lodash or the `moment` library', both('lodash', 'moment')],
    ['Do not depend on `left-pad`', both('left-pad')],
    ['No MongoDB', expect.objectContaining({ forbid_import: expect.arrayContaining(['mongoose', 'pymongo']) })],
    ['Never import `node:cluster`', { forbid_import: ['node:cluster'] }],
    ['`src/ui` must not import `src/db`', { paths: ['src/ui'], forbid_import: ['src/db'] }],
    ['Never edit db/migrations/', { frozen: true, paths: ['db/migrations/'] }],
  ])('%s', (words, check) => {
    expect(deriveFromWording(words)).toEqual(check);
  });

  test.each([
    'No new dependencies without approval',
    'No new runtime dependencies',
    'New dependencies are welcome',
    'Never use lodash in the hot path',
    'Never use `eval`',
    'Never import secrets',
    'No polling',
    'Use lodash',
    'Never use lodash or globals',
  ])('none follows from: %s', (words) => {
    expect(deriveFromWording(words)).toBeUndefined();
  });

  test('add stores it, unless a check is given or it is declined', async () => {
    const project = await sandbox().open();
    const add = async (more) => (await addWithCheck(project, { ...RULE, rule: 'No lodash', ...more })).check;
    expect(await add()).toEqual(both('lodash'));
    expect(await add({ paths: ['src'] })).toEqual({ forbid_import: ['lodash'], paths: ['src'] });
    expect(await add({ forbid: '_\\.' })).toEqual({ forbid: '_\\.' });
    expect(await add({ noCheck: true })).toBeUndefined();
  });
});

describe('a check from the rejected options', () => {
  const promote = async (chosen, rejected, fields = {}, input = {}) => {
    const options = [chosen, rejected].map((title, index) => ({ label: 'AB'[index], title }));
    const question = { id: 'q1', hash: 'h', text: 'Where do they go?' };
    const entry = {
      id: 'D',
      type: 'decision',
      rule: chosen,
      context: 'Raised by FEAT-1: Keep sessions',
      question,
      options,
      selected: 'A',
    };
    const box = sandbox({ '.ll/decisions.d/D.json': { ...entry, ...fields }, 'config/a.json': {} });
    return promoteWithCheck(await box.open(), { id: 'D', ...input });
  };

  test.each([
    ['A JSON file', '`ioredis`', ['ioredis']],
    ['A JSON file, without `keyv`', 'Use `keyv`', ['keyv']],
    ['Redis through `redis`', 'Redis through `ioredis`', ['ioredis']],
    ['By hand', 'The `p-queue` library and `@acme/jobs`', ['p-queue', '@acme/jobs']],
    ['`ioredis` with one client', '`ioredis` with a pool', undefined],
    ['A file', 'A table, with no `ioredis`', undefined],
    ['A file', 'Add `retries` flag, using `fs` and `loadAll()` in `store.js`', undefined],
    ['A file', 'Use `config`', undefined],
    ['Push', 'Use polling', undefined],
  ])('%s, and not %s', async (chosen, rejected, names) => {
    expect((await promote(chosen, rejected)).check).toEqual(names && both(...names));
  });

  test("an answer in somebody's own words rules out only what it denies", async () => {
    const answered = async (rule) => (await promote('A file', '`ioredis`', { selected: null, rule })).check;
    expect(await answered('The second, with a time limit')).toBeUndefined();
    expect(await answered('Anything, but without ioredis')).toEqual(both('ioredis'));
  });

  test('the rule stands without its question, and the check can be declined', async () => {
    const { rule, check } = await promote('A JSON file', 'Use `ioredis`', {}, { noCheck: true });
    expect([rule, check]).toEqual(['Keep sessions (Where do they go?): a JSON file, not `ioredis`', undefined]);
  });
});

test('a new check first shows its hits in the repository and in recent commits', async () => {
  const box = sandbox({ 'src/old.js': '' });
  box.write({ 'src/cache.js': "\nimport 'ioredis';\n" });
  box.commit('Add a cache');
  const add = (...flags) => box.run(['decisions', 'add', '--type', 'rule', '--category', 'c', '--rule', 'R', ...flags]);
  const { stderr } = await add('--forbid-import', 'ioredis');
  expect(stderr).toMatch(
    /1 hit in the repository.*\n {2}src\/cache.js:2: it imports ioredis\n.*1 of the last 2 commits.\n {2}\w+ Add a cache/,
  );
  expect((await add('--frozen', '--paths', 'scr/**')).stderr).toContain('no file matches scr/**');

  const before = box.snapshot();
  const declined = addWithCheck(await box.open(), { ...RULE, forbid: 'x' }, async () => false);
  await expect(declined).rejects.toThrow('nothing was written');
  expect(box.snapshot()).toEqual(before);
});

test.each([
  [{ forbidCode: 'eval($$$)' }, '--forbid-code and --example go together'],
  [{ forbidCode: 'eval((', example: 'eval(1)' }, 'does not match its example'],
  [{ frozen: true }, '--frozen needs --paths'],
  [{ forbidImport: ['!src/a'] }, 'forbids nothing'],
  [{ type: 'decision', forbidImport: ['a'] }, 'is for type rule'],
  [{ draftCheck: true }, 'needs a model'],
])('%o is refused', async (fields, message) => {
  await expect(addWithCheck(await sandbox().open(), { ...RULE, ...fields })).rejects.toThrow(message);
});

test('amend changes one kind of check and keeps the others', async () => {
  const project = await sandbox().open();
  await addWithCheck(project, { ...RULE, id: 'R', rule: 'No lodash' });
  const amend = async (fields) => (await amendWithCheck(project, { id: 'R', ...fields })).check;
  const code = { forbid_code: '_.$F($$$)', example: '_.map(a)' };
  expect(await amend({ forbidCode: code.forbid_code, example: code.example })).toEqual({ ...both('lodash'), ...code });
  await expect(amend({ forbidCode: 'other($$$)' })).rejects.toThrow('does not match its example');
  expect(await amend({ unset: ['forbid-code', 'forbid-import'] })).toEqual({ forbid_dependency: ['lodash'] });
  expect(await amend({ unset: ['forbid-dependency'] })).toBeUndefined();
});
