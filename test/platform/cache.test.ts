import { expect, test } from 'vitest';
import { fileCache } from '../../src/platform/cache.js';
import { sandbox } from '../support/sandbox.js';

test.each([0, 20_000])('a value of %i more bytes comes back only under its key, and not once it is damaged', (size) => {
  const more = 'x'.repeat(size);
  const box = sandbox({}, { git: false });
  const cache = fileCache(box.root);
  const key = `${more}the\nkey`;
  cache.write('list', key, { flag: 1, more });
  expect(cache.read('list', key)).toEqual({ flag: 1, more });
  expect(cache.read('list', `${more}other key`)).toBeUndefined();

  box.write({ 'list.cache': box.read('list.cache').replace('"flag":1', '"flag":0') });
  expect(cache.read('list', key)).toBeUndefined();
});

test('a cache that cannot be written is only a miss', () => {
  const cache = fileCache(sandbox({ file: '' }, { git: false }).path('file/cache'));
  cache.write('list', 'key', 1);
  expect(cache.read('list', 'key')).toBeUndefined();
});
