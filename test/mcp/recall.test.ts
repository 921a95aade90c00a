import { expect, test } from 'vitest';
import { decisionHealth } from '../../src/recall/health/health.js';
import { mcpClient } from '../support/mcp-client.js';
import { sandbox } from '../support/sandbox.js';
import { CALLS, entries, FILES } from './fixture.js';

test('why answers a question or a path, and a proposal grounds nothing', async () => {
  const { call, refusal } = await mcpClient(sandbox(FILES));
  const answer = await call('why', CALLS.why);
  expect(answer.grounded).toBe(true);
  expect(answer.items[0]).toMatchObject({ id: 'sqlite', status: 'active' });
  expect(await call('why', { question: 'Why do we send mail through a queue?' })).toMatchObject({ grounded: false });
  expect(await call('why', { path: './src/store.js', question: '' })).toMatchObject({
    grounded: true,
    items: [{ id: 'no-console' }, { id: 'sqlite' }],
  });
  expect(await refusal('why')).toContain('decision_health');
  expect(await refusal('why', { ...CALLS.why, repos: ['..'] })).toContain('repos');
});

test('the pages of a search hold the same ranking as one long page', async () => {
  const many = Array.from({ length: 7 }, (_, n) => ({ id: `c${n}`, rule: `Cache ${'the cache '.repeat(n)}for ${n}s` }));
  const { call, pages } = await mcpClient(sandbox(entries(...many), { git: false }));
  const { items } = await call('search_decisions', { query: 'cache' });
  expect(items).toHaveLength(7);
  expect((await pages('search_decisions', { query: 'cache', limit: 3 })).flatMap((page) => page.items)).toEqual(items);
});

test('health counts every section of the report, and lists one on request', async () => {
  const box = sandbox(FILES, { git: false });
  const { call } = await mcpClient(box);
  const { counts, sections } = await call('decision_health');
  expect(counts).toMatchObject({ total: 4, active: 2, proposed: 1 });
  const lists = Object.entries(await decisionHealth(await box.open())).filter(([, value]) => Array.isArray(value));
  expect(sections).toMatchObject(Object.fromEntries(lists.map(([key, list]) => [key, list.length])));
  expect((await call('decision_health', { section: 'proposals' })).items).toMatchObject([{ id: 'queue' }]);
});
