import fc from 'fast-check';
import { expect, test } from 'vitest';
import { searchTerms } from '../../../src/formats/words/terms.js';
import { relatedEntries } from '../../../src/recall/context/wording.js';

const logOf = (...rules) => ({
  entries: rules.map((rule, index) => ({
    id: `zz${index}`,
    type: 'rule',
    rule,
    rationale: '',
    category: '',
    labels: [],
  })),
});
const found = (log, text) => relatedEntries(log, text).map(({ entry }) => entry.rule);

test.each([
  ['retryBudget', 'retry_budget'],
  ['Host on GitHub', 'github'],
  ['Re-read the flag', 'reread'],
  ['Serialise dates', 'serialization'],
  ['No env vars', 'environment variable'],
  ['Honour the color flag', 'colours'],
  ['Le café', 'CAFE'],
  ['金額は整数で保存する', 'なぜ整数'],
  ['Хранить суммы', 'СУММЫ'],
  ['No constructor injection', 'constructor'],
])('%s is found by %s', (rule, text) => {
  expect(found(logOf('Something else', rule), text)).toEqual([rule]);
});

test('a rare word outweighs a common one', () => {
  const log = logOf('Test the cart', 'Test the till', 'Test the shop', 'Freeze the clock');
  expect(found(log, 'test clock')[0]).toBe('Freeze the clock');
});

test('any text finds itself whole', () => {
  fc.assert(
    fc.property(fc.oneof(fc.string(), fc.string({ unit: 'binary' })), (text) => {
      const coverages = relatedEntries(logOf(text), text).map(({ coverage }) => coverage);
      expect(coverages).toEqual(searchTerms(text).length > 0 ? [1] : []);
    }),
    { seed: 7, numRuns: 100 },
  );
});

test('quantifiers and indefinite pronouns say nothing of a subject', () => {
  expect(searchTerms('Why does nobody retry a few or several uploads?')).toEqual(searchTerms('retry uploads'));
});
