import { expect, test } from 'vitest';
import { findVetoes } from '../../../src/workflow/steps/decide/scoring/vetoes.js';
import { decision, entry, options, rule, subjectOf } from './support.js';

const NOW = new Date('2026-06-01');
function vetoed(entries, first = 'Use Redis', second = 'Use SQLite') {
  const subject = subjectOf(options(first, second), entries);
  return subject.question.options
    .filter((option) => findVetoes(subject, option, NOW).length > 0)
    .map(({ label }) => label)
    .join();
}

test.each([
  'Never use Redis.',
  'never use redis',
  'Do not introduce Redis or Memcached as a dependency',
  "Don't add a Redis dependency",
  'No Redis in this project',
  'Redis is forbidden; use SQLite',
  'Redis must not be used',
  'Never store sessions in Redis',
  'never store sessions in redis',
  'Use SQLite, not Redis',
  'Use SQLite instead of Redis for caching',
  'All sessions must be stored in SQLite',
  'Sessions must not use Redis, because nobody runs it',
])('the rule %j vetoes Redis alone', (text) => expect(vetoed([rule(text)])).toBe('A'));

test.each([
  [
    'Never add new runtime dependencies',
    'A library\n\nAdd `lru` as a runtime dependency.',
    'A map\n\nNo new runtime dependencies.',
  ],
  ['Never call `eval()` on input', 'Evaluate\n\nPass the input to `eval()`.', 'Parse the input'],
  ['No new dependencies', 'Install the `lru` package', 'Write a map'],
  ['No global state', 'A singleton\n\nKeep global state in one module.', 'Pass state along'],
  ['Never store sessions in cookies', 'Signed cookies', 'Store sessions in a table'],
])('the rule %j', (text, first, second) => expect(vetoed([rule(text)], first, second)).toBe('A'));

test.each([
  'Use SQLite instead of Redis',
  'Use files\n\nThis avoids Redis, and needs no server.',
  'Use files\n\nNo Redis needed.',
  'A Redis-free store',
  'Replace Redis with files',
  'Use files\n\nUnlike Redis, they need no server. Redis is not needed.',
  'Use files\n\nOption A needs Redis.',
])('%j does not use Redis', (second) => {
  expect(vetoed([rule('Never use Redis')], 'Use Redis', second)).toBe('A');
  expect(vetoed([rule('Keep the stack small', { check: { forbid: 'redis' } })], 'Use Redis', second)).toBe('A');
});

test.each([
  'A cache\n\nNo schema change, just use Redis.',
  'Drop files and use Redis',
  'A cache\n\n```js\nconnect(Redis)\n```',
])('%j uses Redis', (first) => expect(vetoed([rule('Never use Redis')], first)).toBe('A'));

test('only an active required rule on this matter vetoes', () => {
  expect(vetoed([rule('Never use Redis', { enforcement: 'advisory' })])).toBe('');
  expect(vetoed([rule('Never use Redis', { status: 'proposed' })])).toBe('');
  expect(vetoed([rule('Never use Redis'), rule('Any store will do', { id: 'E-2', supersedes: 'E-1' })])).toBe('');
  expect(vetoed([rule('Never use Redis for billing')])).toBe('');
});

test('a forbidden pattern is sought in code, within the paths of the rule', () => {
  const forbid = (more) => [rule('Keep the stack small', { check: { forbid: '^import redis', ...more } })];
  const first = 'A server\n\nIn `tools/warm.py`:\n\n```py\nimport redis\n```';
  expect(vetoed(forbid(), first)).toBe('A');
  expect(vetoed(forbid({ paths: ['tools/**'] }), first)).toBe('A');
  expect(vetoed(forbid({ paths: ['src/**'] }), first)).toBe('');
});

test('a pattern that is invalid or runs away vetoes, as it cannot be checked', () => {
  expect(vetoed([rule('Broken', { check: { forbid: '(' } })])).toBe('A,B');
  expect(vetoed([rule('Slow', { check: { forbid: '(a+)+b' } })], 'a'.repeat(60))).toBe('A');
});

test.each([
  [{ issue: 'feat-007' }, ''],
  [{ issue: 'FEAT-7', expires: '2027-01-01' }, ''],
  [{ issue: 'FEAT-7', expires: '2026-01-01' }, 'A'],
  [{ issue: 'FEAT-8' }, 'A'],
  [{ issue: '' }, 'A'],
  [{ issue: 'FEAT-7', rule_ref: 'E-9' }, 'A'],
  [{ issue: 'FEAT-7', paths: ['tools/**'] }, 'A'],
])('the exception %j', (fields, expected) => {
  expect(vetoed([rule('Never use Redis'), entry({ id: 'X-1', type: 'exception', rule_ref: 'E-1', ...fields })])).toBe(
    expected,
  );
});

test.each([
  'Redis',
  'Memcached, Redis',
  'Option B (Redis): one more server to run',
  'Option B: Use Redis — slower than SQLite',
  'Redis cache (needs a server); flat files',
  'Redis was rejected because SQLite is enough',
])('a decision that rejected %j', (alternatives_rejected) => {
  expect(vetoed([decision('Keep sessions in SQLite', { issue: 'FEAT-2', alternatives_rejected })])).toBe('A');
  expect(vetoed([decision('Keep sessions in SQLite', { alternatives_rejected, status: 'deprecated' })])).toBe('');
});

test('everyday words shared with a decision on another matter are no veto', () => {
  const elsewhere = (alternatives_rejected) => [
    decision('Colour the diff', { issue: 'FEAT-2', alternatives_rejected }),
  ];
  expect(vetoed(elsewhere('CLI wrapper; add config; Parallel'), 'Add a CLI flag', 'Read the config in parallel')).toBe(
    '',
  );
  expect(vetoed(elsewhere('Poll a file'), 'Poll a file')).toBe('A');
});

test('a losing option is rejected, but not its label or a phrase that fits any question', () => {
  const lost = (title) => [
    decision('Option B: Postgres', {
      selected: 'B',
      options: [
        { label: 'A', title },
        { label: 'B', title: 'Postgres' },
      ],
    }),
  ];
  expect(vetoed(lost('Use Redis'))).toBe('A');
  expect(vetoed(lost('Poll the queue'))).toBe('');
  expect(vetoed(lost('Do nothing'), 'Do nothing')).toBe('');
});

test.each([
  [{ forbid_dependency: ['ioredis'] }, 'A'],
  [{ forbid_import: ['ioredis'] }, 'A'],
  [{ forbid_dependency: ['*'] }, 'A'],
  [{ forbid_dependency: ['left-pad'] }, ''],
])('a rule with the check %j', (check, labels) => {
  expect(vetoed([rule('Stay small', { check })], 'Add the `ioredis` package', 'Write a file')).toBe(labels);
});
