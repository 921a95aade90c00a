import fc from 'fast-check';
import { expect, test } from 'vitest';
import { applyJudgements } from '../../src/decisions/architecture/effective.js';
import { readArchitecture } from '../../src/decisions/architecture/read-architecture.js';
import { writeRecords } from '../../src/decisions/architecture/write-records.js';
import { listClaimsToReview } from '../../src/graph/claims.js';
import { assertClaim, judgement, reviewRecord, undoing, undoReview } from '../../src/graph/review-claims.js';
import { listInbox } from '../../src/inbox/inbox.js';
import { sandbox } from '../support/sandbox.js';
import { alias, claim, entity, filesOf, QUOTE, SHOP } from './record-fixtures.js';

async function setUp(more = {}, env = {}) {
  const box = sandbox({ ...SHOP, ...more }, { git: false });
  const project = await box.open({ exactRoot: true, env: { GIT_AUTHOR_NAME: 'Lead', ...env } });
  const held = async () => applyJudgements(await readArchitecture(project));
  const states = async () => (await held()).claims.map((one) => `${one.predicate} ${one.epistemic_state}`);
  return { box, project, held, states };
}

test('a claim waits in the inbox until it is judged, and its file is never changed', async () => {
  const { box, project, states } = await setUp();
  const before = box.snapshot();
  expect((await listInbox(project)).claims).toMatchObject([{ text: 'Shop uses Ledger', evidence: [{ quote: QUOTE }] }]);
  const confirmed = await reviewRecord(project, { id: 'c1', verdict: 'confirm' });
  expect(confirmed).toMatchObject({ changed: true, reviewed_by: 'Lead' });
  expect(await reviewRecord(project, { id: 'c1', verdict: 'confirm' })).toEqual({ ...confirmed, changed: false });
  expect(await states()).toEqual(['uses confirmed']);
  expect((await listInbox(project)).claims).toEqual([]);
  expect(box.snapshot()).toMatchObject(before);
});

test('undo goes back one judgement at a time, from the head only', async () => {
  const { project, states } = await setUp();
  const first = await reviewRecord(project, { id: 'c1', verdict: 'confirm' });
  const second = await reviewRecord(project, { id: 'c1', verdict: 'reject' });
  expect(await states()).toEqual([]);
  await expect(undoReview(project, first)).rejects.toThrow(`superseded by ${second.id}`);
  const undo = await undoReview(project, second);
  expect(await states()).toEqual(['uses confirmed']);
  expect((await undoReview(project, second)).changed).toBe(false);
  await expect(undoReview(project, undo)).rejects.toThrow('cannot be undone');
  await expect(undoReview(project, { id: 'c1' })).rejects.toThrow("not a person's judgement");
  await undoReview(project, first);
  expect(await states()).toEqual(['uses inferred']);
});

test('a correction outlasts the old wording being inferred again, and can be undone', async () => {
  const { project, states } = await setUp();
  const fixed = await reviewRecord(project, {
    id: 'c1',
    verdict: 'correct',
    correction: { predicate: 'Publishes to' },
  });
  const again = [claim('c2', 'shop', 'uses', 'ledger'), claim(fixed.id, 'shop', 'uses', 'ledger')];
  expect((await writeRecords(project, again)).kept).toMatchObject([{ id: fixed.id }]);
  expect(await states()).toEqual(['publishes_to asserted']);
  await undoReview(project, fixed);
  expect(await states()).toEqual(['uses inferred']);
});

test('a correction holds after extraction has dropped the claim and found it anew', async () => {
  const { project, states } = await setUp();
  await reviewRecord(project, { id: 'c1', verdict: 'correct', correction: { predicate: 'calls' } });
  await writeRecords(project, [claim('c2', 'shop', 'uses', 'ledger')], { remove: [claim('c1', '', '', '')] });
  expect(await states()).toEqual(['calls asserted']);
});

test('a rejected alias is rejected in any letter case', async () => {
  const { project, held } = await setUp(filesOf(alias('a1', 'shop', 'Straße'), alias('a2', 'shop', 'STRASSE')));
  await reviewRecord(project, { id: 'a1', verdict: 'reject' });
  expect((await held()).aliases).toEqual([]);
});

test("only a person's links merge, and a rejected pair blocks its group", async () => {
  const twins = [entity('store', { name: 'SHOP' }), entity('db', { name: 'Shop', kind: 'datastore' })];
  const { project, held } = await setUp(filesOf(...twins, claim('guess', 'ledger', 'same_entity_as', 'store')));
  const links = (await listClaimsToReview(project)).filter(({ type }) => type === 'same_entity');
  expect(links.map(({ subject, object }) => `${subject} ${object}`)).toEqual(['ledger store', 'shop store']);
  expect((await held()).groups).toEqual([]);
  for (const { id } of links) await reviewRecord(project, { id, verdict: 'confirm' });
  expect((await held()).groups).toEqual([['ledger', 'shop', 'store']]);
  const link = (object) => assertClaim(project, { subject: 'shop', predicate: 'same_entity_as', object });
  await reviewRecord(project, { id: (await link('ledger')).id, verdict: 'reject' });
  expect(await held()).toMatchObject({ groups: [], blocked: [{ members: ['ledger', 'shop', 'store'] }] });
  await expect(link('db')).rejects.toThrow('of the kind datastore');
  await expect(link('shop')).rejects.toThrow('both sides');
  await expect(link('Shop')).rejects.toThrow('could be any of');
});

test('racing judgements form one chain', async () => {
  const { project } = await setUp();
  await Promise.all(['confirm', 'reject'].map((verdict) => reviewRecord(project, { id: 'c1', verdict })));
  const reviews = (await readArchitecture(project)).claims.filter(({ reviewer }) => reviewer);
  expect(reviews.map(({ supersedes }) => supersedes.length).sort()).toEqual([0, 1]);
});

test('an agent inside a step cannot judge', async () => {
  const { project, states } = await setUp({}, { LL_STEP: 'implement' });
  await expect(reviewRecord(project, { id: 'c1', verdict: 'confirm' })).rejects.toThrow('only a person');
  expect(await states()).toEqual(['uses inferred']);
});

test('judgements and undos within one second behave as a stack, in any file order', () => {
  const about = claim('c1', 'shop', 'uses', 'ledger');
  const signature = { reviewed_at: '2026-01-01T00:00:00Z' };
  const property = fc.property(fc.array(fc.constantFrom('confirmed', 'rejected', 'undo')), (steps) => {
    const records = { entities: [], relationships: [], aliases: [], claims: [about] };
    const stack = [about];
    for (const step of steps) {
      if (step === 'undo' && stack.length === 1) continue;
      const next =
        step === 'undo'
          ? undoing(records, stack.pop(), signature)
          : judgement(records, { said: { ...about, epistemic_state: step }, about, signature });
      if (records.claims.includes(next)) continue;
      records.claims = [...records.claims, next].sort((a, b) => a.id.localeCompare(b.id));
      if (step !== 'undo') stack.push(next);
      expect(applyJudgements(records).claims).toEqual(
        stack.slice(-1).filter((top) => top.epistemic_state !== 'rejected'),
      );
    }
  });
  fc.assert(property, { seed: 8, numRuns: 50 });
});
