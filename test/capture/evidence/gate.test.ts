import { expect, test } from 'vitest';
import { judgeAgainst, rateConfidence } from '../../../src/capture/evidence/gate.js';
import { passageHash } from '../../../src/formats/passages.js';
import { gated } from '../../support/candidates.js';

const SENTENCE = 'We picked SQLite because nobody has to run a server.';
const span = { path: 'docs/db.md', heading: ['Storage'], text: `Some history first. ${SENTENCE}` };

test.each([
  ['// Keep **totals** in\n// [cents](https://example.com/money).', 'keep totals in cents', 'exact'],
  ['数据库选用SQLite，因为不需要服务器。', '选用SQLite', 'exact'],
  ['one two three', 'three two one four five', 'fuzzy'],
  ['one two three', 'two one four five', 'unverified'],
  ['Written in C++', 'C#', 'unverified'],
  ['Use SQLite', 'SQL', 'unverified'],
  ['We store all dates as UTC', 'We never store dates as UTC', 'unverified'],
  ['Anything', '...', 'unverified'],
])('%j backs %j: %s', (source, text, verdict) => {
  expect(judgeAgainst(source)(text)).toBe(verdict);
});

test('what the span does not back is cleared, the title and options too', () => {
  const options = [
    { label: 'A', title: 'SQLite' },
    { label: 'B', title: 'Oracle' },
  ];
  const invented = { title: 'Cloud strategy', rationale: 'Auditors demand it', options, selected: 'B' };
  const result = gated('We picked SQLite', { span, ...invented });
  expect(result).toMatchObject({
    title: 'We picked SQLite',
    rationale: '',
    options: [options[0]],
    selected: undefined,
  });
  expect(result.evidence).toEqual([
    {
      ...{ source: 'markdown', key: result.key, path: 'docs/db.md', heading: 'Storage', quote: SENTENCE },
      ...{ hash: passageHash(span.text), verdict: 'exact', fields: { title: 'unverified', rationale: 'unverified' } },
    },
  ]);
});

test('a title alone, or an invented quote, keeps no candidate', () => {
  expect(gated('Adopt Kafka', { span, title: 'SQLite' })).toBeUndefined();
  expect(gated('Adopt Kafka', { span, quotes: { decision: 'We adopt Kafka for events' } })).toBeUndefined();
  expect(gated('', { span, title: 'SQLite', source: 'adr' }).title).toBe('SQLite');
});

test('an ADR is cited at its decision, and not where the option is first named', () => {
  const text = '# Store\n\n## Options\n\n- SQLite\n- Oracle\n\n## Decision Outcome\n\nChosen option: SQLite.\n';
  const [row] = gated('SQLite', { source: 'adr', span: { path: 'adr/1.md', text } }).evidence;
  expect(row).toMatchObject({ heading: 'Store > Decision Outcome', quote: 'Chosen option: SQLite.' });
});

test('an item of a list is quoted without the others', () => {
  const text = '- Logs are JSON\n- We picked SQLite\n  for the cache\n- Dates are UTC';
  const [row] = gated('We picked SQLite', { span: { path: 'a.md', text } }).evidence;
  expect(row.quote).toBe('- We picked SQLite for the cache');
});

test('of a conversation only the distilled words are quoted', () => {
  const result = gated('use pnpm', { source: 'session', span: { text: 'My boss is away so use pnpm' } });
  expect(result.evidence[0].quote).toBe('use pnpm');
});

test.each([
  [['adr'], 'exact', 0.789],
  [['adr', 'commit'], 'exact', 0.829],
  [['commit', 'commit'], 'fuzzy', 0.623],
  [['comment'], 'exact', 0.482],
  [['constructor'], 'unverified', 0.273],
  [['cli', 'adr', 'pr', 'commit', 'comment'], 'exact', 0.99],
])('confidence of %j, %s, is %d', (sources, verdict, confidence) => {
  expect(rateConfidence(sources.map((source) => ({ source, verdict })))).toBe(confidence);
});
