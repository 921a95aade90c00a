import { rmSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { targetsFirst, withLinks } from '../../../src/capture/mine/draft.js';
import { listLinks, supersededIds } from '../../../src/decisions/links.js';
import { amendEntry } from '../../../src/decisions/use-cases/amend.js';
import { compactLog } from '../../../src/decisions/use-cases/compact.js';
import { confirmEntry } from '../../../src/decisions/use-cases/lifecycle.js';
import { promoteDecision } from '../../../src/decisions/use-cases/promote.js';
import { dismissEntry } from '../../../src/workflow/dismiss.js';
import { scriptedModel } from '../../support/scripted-model.js';
import { adr, mineBox, QUEUE, REDIS, UTC } from './fixture.js';

const plain = (files) => mineBox(files, { git: false });
const markers = (...lines) => lines.map((line) => `// WHY: ${line}\n`).join('');
const forgetCache = (box) => rmSync(box.path('.ll/state'), { recursive: true });
const UNCHANGED = { added: [], updated: [] };

test('the cap takes the best, holds on a rerun, and makes room after a review', async () => {
  const box = plain({ 'a.js': markers(QUEUE, REDIS), '1.adr': adr('1', UTC, { status: undefined }) });
  const first = await box.mine({ limit: 1 });
  expect(first).toMatchObject({ deferred: 1, waiting: 2, added: [{ source: 'adr' }, { source: 'inline_marker' }] });
  forgetCache(box);
  expect(await box.mine({ limit: 1 })).toMatchObject({ ...UNCHANGED, deferred: 1 });
  await dismissEntry(await box.open(), { id: first.added[1].id });
  expect(await box.mine({ limit: 1 })).toMatchObject({ added: [{ title: 'Use Redis for sessions' }], deferred: 0 });
});

test('a dismissal sticks when another source says the same', async () => {
  const box = plain({ 'a.js': markers(REDIS) });
  const { added } = await box.mine();
  await dismissEntry(await box.open(), { id: added[0].id });
  box.write({ '1.adr': adr('1', REDIS) });
  expect(await box.mine()).toMatchObject(UNCHANGED);
});

test('a later ADR takes over the proposal that said the same', async () => {
  const box = plain({ 'a.js': markers(REDIS) });
  await box.mine();
  box.write({ '1.adr': adr('1', REDIS) });
  await box.mine();
  const evidence = [{ source: 'inline_marker' }, { source: 'adr' }];
  expect(await box.entries()).toMatchObject([{ status: 'active', source: 'adr', confidence: 0.829, evidence }]);
  forgetCache(box);
  expect(await box.mine()).toMatchObject(UNCHANGED);
});

test('entries follow their ADRs, also in the flat file, except in what a person changed', async () => {
  const box = plain({ '1.adr': adr('1', UTC, { status: 'proposed' }), '2.adr': adr('2', REDIS) });
  await box.mine();
  const [utc, redis] = await box.entries();
  await confirmEntry(await box.open(), { id: utc.id });
  await amendEntry(await box.open(), { id: redis.id, rationale: 'My words' });
  await compactLog(await box.open());
  box.write({
    '1.adr': adr('1', 'Store invoices in UTC because of tax law', { status: 'proposed' }),
    '2.adr': adr('2', 'Use Redis for carts because it is there', { status: 'deprecated' }),
  });
  await box.mine();
  const after = await box.entries();
  expect(after).toMatchObject([
    { status: 'active', rationale: 'of tax law' },
    { status: 'deprecated', rationale: 'My words', rule: 'Use Redis for carts', evidence: [{ path: '2.adr' }] },
  ]);
  expect(after[1].history[1]).toMatchObject({ action: 'mine', old: { status: 'active', rule: redis.rule } });
  expect(await box.faults()).toEqual([]);
});

test('an ADR neither rewords nor lifts a rule', async () => {
  const box = plain({ '1.adr': adr('1', UTC) });
  const { added } = await box.mine();
  await promoteDecision(await box.open(), { id: added[0].id });
  box.write({
    '1.adr': adr('1', 'Store invoices anyhow', { status: 'superseded' }),
    '2.adr': adr('2', REDIS, { supersedes: ['1'] }),
  });
  await box.mine();
  expect((await box.entries())[0]).toMatchObject({ type: 'rule', status: 'active', rule: 'Store invoices in UTC' });
  expect(box.warnings.map(({ message }) => message).join()).toContain('only a person lifts a rule');
});

test('evidence follows moved text, and is unresolved when the text is gone', async () => {
  const box = plain({ 'a.js': markers(REDIS, UTC), '1.adr': adr('1', QUEUE) });
  await box.mine();
  rmSync(box.path('1.adr'));
  box.write({ 'a.js': '', 'b.js': markers(UTC), '7.adr': adr('7', QUEUE) });
  await box.mine();
  expect(await box.entries()).toMatchObject([
    { evidence: [{ path: '7.adr' }] },
    { files: ['b.js'], evidence: [{ path: 'b.js' }] },
    { status: 'proposed', evidence: [{ path: 'a.js', state: 'unresolved' }] },
  ]);
});

test('ADRs with one key stay two, and a file exported from an entry is not a second one', async () => {
  const box = plain({ 'a/1.adr': adr('1', UTC), 'b/1.adr': adr('1', REDIS) });
  const { added } = await box.mine();
  expect(added).toHaveLength(2);
  box.write({ '0/copy.adr': adr('1', 'An older wording', { id: added[0].id }) });
  expect(await box.mine()).toMatchObject(UNCHANGED);
});

test('an ADR with an impossible date or id is stored without them', async () => {
  const box = plain({ '1.adr': adr('1', UTC, { timestamp: '2024-13-45', id: 'two words' }) });
  await box.mine();
  expect(await box.entries()).toMatchObject([{ timestamp: '', id: expect.stringMatching(/^[\da-f-]{36}$/) }]);
});

test('a run that stops after any write leaves a valid log, and the next one ends the same', async () => {
  const files = {
    '1.adr': adr('1', UTC, { supersedes: ['2'], links: { relates_to: ['3'] } }),
    '2.adr': adr('2', REDIS, { status: 'superseded', timestamp: '2030-01-01' }),
    '3.adr': adr('3', QUEUE, { status: 'superseded', superseded_by: ['2', 'missing'] }),
  };
  const [whole, cut] = [plain(files), plain(files)];
  await whole.mine();
  for (const written of [1, 2]) {
    const controller = new AbortController();
    const onProgress = ({ stage, done }) => stage === 'entries' && done === 1 && controller.abort();
    await expect(cut.mine({ signal: controller.signal, onProgress })).rejects.toThrow('stopped');
    expect([await cut.faults(), (await cut.entries()).length]).toEqual([[], written]);
  }
  await cut.mine();
  const [queue, utc, redis] = await cut.entries();
  expect([utc.supersedes, redis.supersedes]).toEqual([redis.id, queue.id]);
  expect([queue, utc, redis]).toEqual(await whole.entries());
});

test('two branches that follow the same change merge cleanly', async () => {
  const box = mineBox({ '1.adr': adr('1', UTC) });
  await box.mine();
  box.write({ '1.adr': adr('1', UTC, { status: 'deprecated' }), 'a.js': markers(REDIS) });
  box.commit();
  for (const branch of ['one', 'two']) {
    box.git('switch', '--quiet', '--create', branch, 'main');
    expect((await box.mine()).updated).toHaveLength(1);
    box.commit(branch);
  }
  box.git('merge', '--quiet', '--no-edit', 'one');
  expect([(await box.entries()).length, await box.faults({ against: 'main' })]).toEqual([2, []]);
});

test('a model that invents quotes stores nothing, and is not asked twice', async () => {
  const reading = {
    excerpt: 1,
    quote: 'Nobody wrote these words',
    title: 'x',
    decision: 'x',
    rationale: '',
    alternatives: '',
  };
  const { env, requests } = await scriptedModel([{ decisions: [reading] }]);
  const box = plain({ 'a.js': markers(REDIS, UTC) });
  expect(await box.mine({ env, limit: 1 })).toMatchObject({ ok: true, added: [], dropped: 2 });
  box.write({ 'b.js': '' });
  expect(await box.mine({ env, limit: 1 })).toMatchObject(UNCHANGED);
  expect([requests.length, await box.entries()]).toEqual([2, []]);
});

test("a model's wording is kept on a rerun, and it sees nothing past the cap", async () => {
  const reading = { excerpt: 1, quote: UTC, title: 'UTC invoices', decision: 'Store all invoices in UTC' };
  const { env, requests } = await scriptedModel([{ decisions: [{ ...reading, rationale: '', alternatives: '' }] }]);
  const box = plain({ 'a.js': markers(REDIS, UTC) });
  expect(await box.mine({ env, limit: 1 })).toMatchObject({ added: [{ title: 'UTC invoices' }], deferred: 1 });
  forgetCache(box);
  expect(await box.mine({ env, limit: 1 })).toMatchObject(UNCHANGED);
  expect(requests).toHaveLength(1);
  expect(JSON.stringify(requests[0].messages)).not.toContain('expires keys');
});

test('whatever links are stated, each entry has one successor at most and comes after its targets', () => {
  const ids = [...'abcde'];
  const id = fc.constantFrom(...ids);
  const link = fc.record({ from: id, kind: fc.constantFrom('supersedes', 'refines', 'relates_to'), to: id });
  const property = fc.property(fc.array(link, { maxLength: 15 }), (wanted) => {
    const entries = withLinks(
      ids.map((one) => ({ id: one })),
      wanted,
      [],
    );
    const replaced = entries.flatMap(supersededIds);
    expect(new Set(replaced).size).toBe(replaced.length);
    const written = new Set();
    for (const { entry } of targetsFirst(entries.map((one) => ({ entry: one })))) {
      expect(listLinks(entry).filter(({ target }) => !written.has(target))).toEqual([]);
      written.add(entry.id);
    }
    expect(written.size).toBe(ids.length);
  });
  fc.assert(property, { seed: 6 });
});
