import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { renderMermaid } from '../../../src/graph/compile/mermaid.js';
import { architectureGraph } from '../../../src/graph/compile-project.js';
import { inspectEntity } from '../../../src/graph/entity.js';
import { whatIf } from '../../../src/graph/what-if.js';
import { openQuestions } from '../../../src/issues/questions/find-questions.js';
import { mcpClient } from '../../support/mcp-client.js';
import { sandbox } from '../../support/sandbox.js';
import { add, claim, decision, edge, entities, entry, ids, link, record, remove, SHOP } from './fixture.js';

const box = (files) => sandbox({ ...SHOP, ...files }, { git: false });
const ask = async (files, selections = { bus: 'sqs' }) => whatIf(await box(files).open(), { selections });
const kinds = (list) => list.map(({ kind, element }) => `${kind} ${element}`);

test('another option is reported with its impact, and nothing is written', async () => {
  const shop = box();
  const before = shop.snapshot();
  const result = await whatIf(await shop.open({ readOnlyCache: true }), { selections: { BU: 'use SQS' } });
  expect(ids(result.entities)).toEqual(['orders', 'shipping', 'sqs', 'web']);
  expect(ids(result.removed)).toEqual(['kafka', 'kafka-shipping', 'orders-kafka']);
  expect(ids(result.added)).toEqual(['sqs', 'orders-sqs']);
  expect([result.conflicts, result.invalid_assumptions, result.changed]).toEqual([[], [], []]);
  expect(result.impact).toMatchObject([
    { id: 'orders', depth: 1, state: 'rewired' },
    { id: 'shipping', depth: 1, state: 'dangling' },
    { id: 'web', depth: 2, state: 'affected', path: ['web', 'orders', 'kafka'] },
  ]);
  expect(result.decisions).toMatchObject([{ id: 'bus', recorded: 'kafka', selected: 'sqs' }]);
  expect(shop.snapshot()).toEqual(before);
});

test.each([
  ['sends_to', 'rewired'],
  ['calls', 'dangling'],
])('a publisher that now %s something else is %s', async (kind, state) => {
  const kafka = [add('kafka'), link('orders', 'publishes_to', 'kafka')];
  const { impact } = await ask(decision('bus', { kafka, sqs: [add('sqs'), link('orders', kind, 'sqs')] }));
  expect(impact[0]).toMatchObject({ id: 'orders', state });
});

test('an option that needs a removed entity gives its name', async () => {
  const files = {
    ...decision('bus', { kafka: [], sqs: [remove('shipping')] }),
    ...decision('post', { none: [], direct: [link('web', 'calls', 'shipping')] }),
  };
  const { invalid_assumptions } = await ask(files);
  expect(invalid_assumptions[0].message).toBe('post=direct needs the entity SHIPPING (shipping), which is gone');
});

test('impact stops after four hops, and survives a cycle', async () => {
  const chain = { ...entities('a', 'b', 'c'), ...edge('a', 'calls', 'web'), ...edge('b', 'calls', 'a') };
  const { impact } = await ask({ ...chain, ...edge('c', 'calls', 'b'), ...edge('web', 'calls', 'a') });
  expect(ids(impact)).toEqual(['orders', 'shipping', 'web', 'a', 'b']);
});

test('a conflicting operation is skipped, the earlier decision stands, and the rest applies', async () => {
  const operations = [
    add('kafka'),
    add('web'),
    remove('ghost'),
    { ...add('orders', 'replace_entity'), expect: { exists: false } },
    { op: 'add_entity', entity: { id: 'half' } },
    add('cache'),
  ];
  const later = decision('a-later', { one: operations }, { timestamp: '2026-02-01T00:00:00Z' });
  const result = await ask(later);
  expect(kinds(result.conflicts)).toEqual([
    'already_present web',
    'absent ghost',
    'expectation_failed orders',
    'bad_operation undefined',
  ]);
  expect(result.vanished.conflicts).toMatchObject([{ kind: 'written_twice', decision: 'a-later' }]);
  expect(result.appeared.conflicts).toEqual([]);
  expect(ids(result.entities)).toContain('cache');
});

test('a removed entity takes its relationships, and a replaced one is a change', async () => {
  const front = decision('front', {
    keep: [],
    drop: [remove('web'), remove('web-orders', 'relationship')],
    swap: [add('orders', 'replace_entity')],
  });
  const dropped = await ask(front, { front: 'drop' });
  expect([ids(dropped.removed), dropped.conflicts, dropped.invalid_assumptions]).toEqual([
    ['web', 'web-orders'],
    [],
    [],
  ]);
  const swapped = await ask(front, { front: 'swap' });
  expect(swapped.changed).toMatchObject([{ id: 'orders', kind: 'queue', before: { kind: 'service' } }]);
  expect(ids(swapped.impact)).toEqual(['web']);
});

test('what counted on something that has gone is an invalid assumption', async () => {
  const result = await ask({
    ...decision('audit', { stream: [link('web', 'reads', 'kafka')], mirror: [link('shipping', 'reads', 'kafka')] }),
    ...claim('orders', 'requires_capability', 'replay'),
    ...claim('kafka', 'provides_capability', 'Replay'),
    ...claim('orders', 'requires_capability', 'unheard-of'),
  });
  expect(kinds(result.appeared.invalid_assumptions)).toEqual([
    'missing_endpoint web-kafka',
    'option_needs_removed kafka',
    'unmet_capability orders',
  ]);
  expect(result.affected_decisions).toEqual(['audit']);
});

test('a successor may remove what it supersedes, whether it is active or only tried', async () => {
  const options = { nats: [{ ...remove('kafka'), expect: { exists: true } }, add('nats')] };
  const tried = await ask(decision('next', options, { supersedes: 'bus', status: 'proposed' }), { next: 'nats' });
  const active = await architectureGraph(await box(decision('next', options, { supersedes: 'bus' })).open());
  for (const { entities, conflicts } of [tried, active]) {
    expect([ids(entities), conflicts]).toEqual([['nats', 'orders', 'shipping', 'web'], []]);
  }
  expect(ids(tried.added)).toEqual(['nats']);
});

test('claims are edges unless rejected, and only a confirmed link merges entities', async () => {
  const graphOf = async (files) => architectureGraph(await box({ ...entities('web2'), ...files }).open());
  const claims = { ...claim('web2', 'calls', 'orders'), ...claim('web', 'uses', 'shipping', 'rejected') };
  const apart = await graphOf({
    ...claims,
    ...claim('web', 'same_entity_as', 'web2', 'inferred', { evidence: ['e'] }),
  });
  expect(apart.relationships.filter(({ from }) => from.startsWith('web'))).toHaveLength(2);
  const merged = await graphOf({ ...claims, ...claim('web', 'same_entity_as', 'web2', 'confirmed') });
  expect(merged.entities.filter(({ id }) => id.startsWith('web'))).toMatchObject([{ id: 'web', merged: ['web2'] }]);
  expect(ids(merged.relationships.filter(({ from }) => from.startsWith('web')))).toEqual(['web-orders']);
});

test('the receipt follows the records and the selections, not the cache, the place or the spelling', async () => {
  const shop = sandbox(SHOP);
  const receipt = async (selections) => (await whatIf(await shop.open(), { selections })).receipt;
  const first = await receipt({ bus: 'sqs' });
  rmSync((await shop.open()).state.own, { recursive: true, force: true });
  expect(await receipt({ b: 'SQS' })).toBe(first);
  expect((await ask({})).receipt).toBe(first);
  expect(await receipt({ bus: 'kafka' })).not.toBe(first);
  expect((await ask(entities('more'))).receipt).not.toBe(first);
  expect((await ask(decision('bus', { kafka: [], sqs: [] }))).receipt).not.toBe(first);
});

test('scenarios are saved, compared, and outlive their decisions', async () => {
  const shop = box(record('scenario', 'old', { selections: { gone: 'x', bus: 'rabbit' } }));
  const run = async (input) => whatIf(await shop.open(), input);
  const saved = await run({ selections: { bus: 'sqs' }, save: 'Managed queue' });
  expect(JSON.parse(shop.read(saved.saved))).toMatchObject({ id: 'managed-queue', selections: { bus: 'sqs' } });
  expect((await run({ scenario: 'managed queue' })).receipt).toBe(saved.receipt);
  expect(ids((await run({ compare: 'managed-queue' })).removed)).toEqual(['sqs', 'orders-sqs']);
  expect((await run({ scenario: 'old' })).conflicts).toMatchObject([
    { kind: 'unknown_decision' },
    { kind: 'unknown_option' },
  ]);
  await expect(run({ scenario: 'nope' })).rejects.toThrow('Give one of managed-queue, old');
  await expect(run({ selections: { bus: 'sqs' }, save: '../..' })).rejects.toThrow('letter or digit');
  await expect(run({ selections: { bus: 'rabbit' } })).rejects.toThrow('kafka (Use kafka), sqs (Use sqs)');
  await expect(run({ selections: { nope: 'a' } })).rejects.toThrow('no decision or waiting question');
  await expect(run({ selections: { bus: 'sqs', bu: 'kafka' } })).rejects.toThrow('two options');
});

const issue = (id, head, body = '') => ({
  [`.issues/features/P2-${id}-x.md`]: `---\nstatus: open\n${head}\n---\n\n# ${id}: Work\n\n${body}`,
});

test('a decision with no deltas shows the files, issues and rules that rest on it', async () => {
  const { switched, added } = await ask(
    {
      ...entry('D-1', { issue: 'FEAT-001', files: ['src/db.js'] }),
      ...entry('R-1', { type: 'rule', links: { refines: ['D-1'] }, check: { paths: ['src/**'], forbid: 'pg' } }),
      ...entry('R-2', { type: 'rule', links: { refines: ['D-1'] }, status: 'deprecated' }),
      ...issue('FEAT-001', 'labels: []'),
      ...issue('FEAT-002', 'blocked_by: [FEAT-001]'),
      ...issue('FEAT-003', 'labels: []', 'Follows D-1.'),
      ...issue('FEAT-004', 'labels: []', 'Follows D-10.'),
    },
    { 'D-1': 'postgres' },
  );
  expect(added).toEqual([]);
  expect(switched).toMatchObject([{ to: 'postgres', files: ['src/**', 'src/db.js'], rules: [{ id: 'R-1' }] }]);
  expect(ids(switched[0].issues)).toEqual(['FEAT-001', 'FEAT-002', 'FEAT-003']);
});

test('a waiting question is switched by its issue, with the deltas kept for it', async () => {
  const body = '## Proposed Solution\n\n### Option A: Redis\n\nIn `src/cache.js`.\n\n### Option B: Memory\n\nSimple.\n';
  const files = issue('FEAT-007', 'decision_needed: true', body);
  const [{ hash }] = openQuestions(Object.values(files)[0]);
  const scored = {
    scores: { consistency: 1, simplicity: 1, testability: 1, risk: 1 },
    total: 4,
    evidence: [],
    vetoes: [],
  };
  const options = [
    { label: 'A', title: 'Redis', ...scored, delta: { operations: [add('redis')] } },
    { label: 'B', title: 'Memory', ...scored },
  ];
  const card = { issue_hash: '', by: { kind: 'host', host: 'builtin' }, options, abstained: true, reason: '' };
  const kept = {
    '.ll/scorecards/FEAT-007.json': { schema_version: 1, issue: 'FEAT-007', questions: { [hash]: card } },
  };
  const result = await ask({ ...files, ...kept, 'src/cache.js': '' }, { 'feat-7': 'option a' });
  expect(ids(result.added)).toEqual(['redis']);
  expect(result.switched).toMatchObject([{ decision: 'FEAT-007:q1', from: null, to: 'A', files: ['src/cache.js'] }]);
  const answered = decision('cache', { B: [], A: [add('redis')] }, { issue: 'FEAT-007', question: { id: 'q1', hash } });
  expect(ids((await ask(answered, { 'FEAT-007:q1': 'A' })).added)).toEqual(['redis']);
});

test('an entity is found by its alias, and one that is only offered says so', async () => {
  const project = await box(
    record('alias', 'k', { entity_id: 'kafka', name: 'the bus', epistemic_state: 'asserted' }),
  ).open();
  const kafka = await inspectEntity(project, { entity: 'The Bus' });
  expect(kafka).toMatchObject({ present: true, aliases: ['the bus'], incoming: [{ name: 'ORDERS' }] });
  expect(ids(kafka.dependants)).toEqual(['orders', 'shipping', 'web']);
  expect(await inspectEntity(project, { entity: 'sqs' })).toMatchObject({
    present: false,
    decisions: [{ id: 'bus', option: 'sqs', selected: false }],
  });
});

test('names stay text in Mermaid, and differences are marked', async () => {
  const chart = renderMermaid(await ask(record('entity', 'end', { kind: 'x', name: '"]\nclick <b>' })));
  expect(chart).toContain('n0["#34;#93;#10;click #60;b#62;"]');
  expect(chart).toContain('["KAFKA (removed)"]:::removed');
  expect(chart).not.toContain('undefined');
});

test('an agent pages through a what-if', async () => {
  const { pages, call } = await mcpClient(box());
  const items = (await pages('diff_scenarios', { selections: { bus: 'sqs' }, limit: 3 })).flatMap(({ items }) => items);
  expect(items.filter(({ change }) => change === 'added')).toMatchObject([{ id: 'sqs' }, { id: 'orders-sqs' }]);
  expect(await call('inspect_architecture', { list: 'decisions' })).toMatchObject({
    counts: { entities: 4 },
    items: [{ id: 'bus' }],
  });
});
