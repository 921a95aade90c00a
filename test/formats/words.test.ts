import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cutAtWord, splitSentences } from '../../src/formats/words/sentences.js';
import { keywords, keywordsExcept, searchTerms, wordList } from '../../src/formats/words/terms.js';

test('scoring and search give the forms of a word one stem', () => {
  for (const forms of ['cache caches cached caching', 'retry retries retried', 'drop drops dropped dropping']) {
    expect(new Set([...keywords(forms), ...searchTerms(forms)]).size).toBe(1);
  }
});

test('an option keeps the words of order, which a search drops', () => {
  expect(keywords('validate before the write')).not.toEqual(keywords('validate after the write'));
  expect(searchTerms('validate before the write')).toEqual(searchTerms('validate after the write'));
});

test('a word list covers inflections, and not the words that are made from its own', () => {
  const list = wordList('depend import prefer decision');
  expect(keywordsExcept(list, 'depends imported prefers preferred decisions')).toEqual([]);
  expect(keywordsExcept(list, 'dependency dependencies important preference')).toHaveLength(4);
});

test('a sentence ends before a capital or an identifier, and before any word only when asked', () => {
  const text = 'Use a lock, e.g. Redis. readLog takes it. then wait.';
  expect(splitSentences(text)).toEqual(['Use a lock, e.g. Redis.', 'readLog takes it. then wait.']);
  expect(splitSentences(text, { anyCase: true })).toEqual([
    'Use a lock, e.g. Redis.',
    'readLog takes it.',
    'then wait.',
  ]);
});

test('splitting loses no text, and cutting adds none', () => {
  const words = fc.constantFrom('One', 'two.', 'e.g.', 'etc.', 'why?', '"So."', '😀', 'fooBar');
  const texts = fc.array(words).map((parts) => parts.join(' '));
  fc.assert(
    fc.property(texts, fc.boolean(), fc.nat(40), (text, anyCase, length) => {
      expect(splitSentences(text, { anyCase }).join(' ')).toBe(text);
      const cut = cutAtWord(text, length);
      expect(text.startsWith(cut) && cut.length <= length && !/\p{Cs}/u.test(cut)).toBe(true);
    }),
    { seed: 1 },
  );
});
