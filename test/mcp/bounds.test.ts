import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fitJson, jsonLength, takeStart } from '../../src/mcp/fit.js';
import { mcpClient } from '../support/mcp-client.js';
import { sandbox } from '../support/sandbox.js';
import { entries, ISSUE } from './fixture.js';

const SEEDED = { seed: 7, numRuns: 100 };

test('pages of large items end early, and together hold every item once', async () => {
  const many = Array.from({ length: 12 }, (_, n) => ({
    id: `e${n}`,
    rule: `Choice ${n}`,
    status: 'proposed',
    rationale: 'word '.repeat(n * 300),
  }));
  const { pages, call } = await mcpClient(sandbox(entries(...many), { git: false }));
  const all = await pages('inbox', { limit: 100 });
  const items = all.flatMap((page) => page.items);
  expect(all.length).toBeGreaterThan(2);
  expect(items.map(({ id }) => id).sort()).toEqual(many.map(({ id }) => id).sort());
  expect(items.find(({ id }) => id === 'e11')).toMatchObject({ status: 'proposed', truncated: ['rationale'] });
  expect(await call('inbox', { offset: 500 })).toMatchObject({ total: 12, items: [], next_offset: null });
});

test('a long issue and a long field can be read whole, page by page', async () => {
  const long = '"quoted" \\ 😀\n'.repeat(3000);
  const issue = `# FEAT-001: Long\n\n${long}`;
  const box = sandbox({ [ISSUE]: issue, ...entries({ id: 'long', rule: 'Short', context: long }) }, { git: false });
  const { pages, call } = await mcpClient(box);
  const joined = async (name, args) => (await pages(name, args)).map(({ text }) => text).join('');
  expect(await joined('show_issue', { id: 'FEAT-001' })).toBe(issue);
  expect(await call('show_decision', { id: 'long' })).toMatchObject({ rule: 'Short', truncated: ['context'] });
  expect(await joined('show_decision', { id: 'long', field: 'context' })).toBe(long);
});

test('a flood of warnings is counted', async () => {
  const broken = Array.from({ length: 30 }, (_, n) => [`.ll/decisions.d/${n}.json`, '{']);
  const { call } = await mcpClient(sandbox(Object.fromEntries(broken), { git: false }));
  expect((await call('list_decisions')).warnings.slice(5)).toEqual(['25 more warnings']);
});

test('any value is made to fit, and says so exactly when it lost something', () => {
  const values = fc.dictionary(fc.string(), fc.oneof(fc.jsonValue(), fc.string({ unit: 'binary', size: 'large' })));
  fc.assert(
    fc.property(values, fc.integer({ min: 300, max: 2000 }), (value, room) => {
      const result = fitJson(value, room);
      expect(jsonLength(result)).toBeLessThanOrEqual(room);
      if (jsonLength(value) <= room) expect(result).toBe(value);
      else expect(result.truncated.length).toBeGreaterThan(0);
    }),
    SEEDED,
  );
});

test('a text is never cut within a character', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'binary', minLength: 20 }), fc.integer({ min: 10, max: 40 }), (text, room) => {
      const start = takeStart(text, room);
      expect(text.startsWith(start) && start.isWellFormed() && jsonLength(start) <= room).toBe(true);
    }),
    SEEDED,
  );
});
