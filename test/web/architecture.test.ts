import { expect, test } from 'vitest';
import { recordPath } from '../../src/decisions/architecture/record.js';
import { sandbox } from '../support/sandbox.js';
import { served } from '../support/web-server.js';

const RECORDS = [
  { record_type: 'entity', id: 'shop', kind: 'service', name: 'Shop' },
  { record_type: 'entity', id: 'queue', kind: 'service', name: 'Queue' },
  { record_type: 'evidence', id: 'note', path: 'notes.md', hash: 'a'.repeat(64), quote: 'Shop uses Queue' },
  {
    ...{ record_type: 'claim', id: 'shop-uses-queue', subject: 'shop', predicate: 'uses', object: 'queue' },
    ...{ epistemic_state: 'inferred', evidence: ['note'] },
  },
];

const DECISION = {
  ...{ id: 'messaging', type: 'decision', timestamp: '2026-01-01T00:00:00Z', category: 'architecture' },
  ...{ rule: 'Keep the queue', rationale: 'It works', selected: 'A' },
  options: [
    { label: 'A', title: 'Queue' },
    { label: 'B', title: 'None', delta: { operations: [{ op: 'remove_entity', id: 'queue' }] } },
  ],
};

function start() {
  const files = Object.fromEntries(RECORDS.map((record) => [recordPath(record), { schema_version: 1, ...record }]));
  return served(
    sandbox({ ...files, '.ll/decisions.d/messaging.json': DECISION, 'notes.md': 'Shop uses Queue\n' }, { git: false }),
  );
}

test('a claim is corrected from the inbox, and comes back when that is undone', async () => {
  const app = await start();
  const [{ id }] = (await app.get('/api/inbox')).claims;
  const { json: review } = await app.post('/api/review', { id, verdict: 'correct', predicate: 'publishes to' });
  expect(review).toMatchObject({ predicate: 'publishes_to', changed: true });
  expect((await app.get('/api/inbox')).claims).toEqual([]);
  await app.post('/api/undo-review', { id: review.id });
  expect((await app.get('/api/inbox')).claims).toMatchObject([{ id }]);
});

test('a selection in the address switches the graph, for that request only', async () => {
  const app = await start();
  const { removed } = await app.get('/api/what-if?select=messaging%3DB');
  expect(removed.filter(({ type }) => type === 'entity')).toMatchObject([{ id: 'queue' }]);
  expect((await app.get('/api/entity?entity=queue&select=messaging%3DB')).present).toBe(false);
  expect((await app.get('/api/graph')).entities.map(({ id }) => id)).toContain('queue');
});
