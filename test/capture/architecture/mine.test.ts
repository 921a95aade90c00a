import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { mineDecisions } from '../../../src/capture/mine/mine.js';
import { readArchitecture } from '../../../src/decisions/architecture/read-architecture.js';
import { writeRecords } from '../../../src/decisions/architecture/write-records.js';
import { readSoundLog } from '../../../src/decisions/read-log.js';
import { listClaims } from '../../../src/graph/claims.js';
import { architectureGraph } from '../../../src/graph/compile-project.js';
import { editDelta } from '../../../src/graph/delta.js';
import { judgeEntity } from '../../../src/graph/edit-records.js';
import { reviewRecord } from '../../../src/graph/review-claims.js';
import { listInbox } from '../../../src/inbox/inbox.js';
import { verify } from '../../../src/rules/verify/verify.js';
import { entry } from '../../graph/compile/fixture.js';
import { sandbox } from '../../support/sandbox.js';
import { scriptedModel } from '../../support/scripted-model.js';

const PARCELS = `# Parcel events

## Decision

We chose Acme Flume because scans must be replayed in order.

The Depot Service publishes scans to Flume, and the tracking worker consumes them.

## Alternative: a hosted queue

Nimbus MQ would cost less to run.
`;
const STORES = 'The cart service stores carts in MoroDB.';
const adr = (status) =>
  `# Cart storage\n\nStatus: ${status}\n\n## Considered Options\n\n* MoroDB\n* VexDB\n* Do nothing\n\n## Decision Outcome\n\nChosen option: "MoroDB", because it is fast.\n\n${STORES}\n`;
const DESIGN = 'The tax service uses MoroDB.\n\nThe tax service calls Vex.\n';
const TAX = [
  ['tax service', 'uses', 'MoroDB'],
  ['tax service', 'calls', 'Vex'],
];
const QUIET = { added: [], updated: [], architecture: { added: 0, updated: 0, removed: 0 } };

function project(files) {
  const box = sandbox({ '.ll/ll-config.json': {}, ...files });
  return {
    ...box,
    mine: async (input = {}, env = {}) => mineDecisions(await box.open({ env }), input),
    records: async () => readArchitecture(await box.open()),
    entries: async () => (await readSoundLog(await box.open())).entries,
    faults: async () => (await verify(await box.open())).errors,
    async claims() {
      const { entities, claims } = await this.records();
      const name = (id) => entities.find((entity) => entity.id === id).name;
      return claims.map(({ subject, predicate, object }) => `${name(subject)} ${predicate} ${name(object)}`).sort();
    },
    /** An unrelated file, so that the next run cannot answer from the last one's result. */
    touch: () => box.write({ 'other.txt': String(Math.random()) }),
  };
}
const steps = ({ delta }) =>
  delta?.operations
    .map(({ op, entity, relationship }) => `${op} ${entity?.name ?? relationship?.kind ?? ''}`.trim())
    .sort();

/** A model that reads each `[subject, predicate, object]` from the sentence that has both names. */
function reader(text, statements, options = []) {
  const quoteFor = (...names) => text.split('\n').find((line) => names.every((name) => line.includes(name)));
  const names = new Set(statements.flatMap(([subject, , object]) => [subject, object]));
  const reading = {
    entities: [...names].map((name) => ({ name, kind: 'service', aliases: [], quote: quoteFor(name) })),
    claims: statements.map(([subject, predicate, object]) => ({
      subject,
      predicate,
      object,
      quote: quoteFor(subject, object),
    })),
    options,
  };
  return scriptedModel(() => reading);
}

test('without a model, prose gives no entity', async () => {
  const box = project({ 'docs/parcels.md': PARCELS });
  expect((await box.mine()).architecture).toMatchObject(QUIET.architecture);
  expect([(await box.entries()).length, (await box.records()).entities]).toEqual([1, []]);
});

test('records, options and deltas that were mined without a model stand while their text does', async () => {
  const box = project({ 'docs/parcels.md': PARCELS });
  const stored = JSON.parse(readFileSync(new URL('stored-parcels.json', import.meta.url), 'utf8'));
  box.write(stored);
  await box.mine();
  for (const [path, text] of Object.entries(stored)) expect(JSON.parse(box.read(path))).toEqual(text);
  expect(await box.claims()).toEqual([
    'Depot Service publishes_to Acme Flume',
    'tracking worker depends_on Acme Flume',
  ]);

  box.write({ 'docs/parcels.md': PARCELS.replace(/The Depot.*/s, '') });
  await box.mine();
  expect([await box.claims(), (await box.entries())[0].options, await box.faults()]).toEqual([[], undefined, []]);
});

test("an ADR's options keep a model's deltas, and it stops speaking once it is superseded", async () => {
  const box = project({ 'docs/adr/0001-cart.md': adr('accepted') });
  const changes = [{ op: 'replace', name: 'MoroDB', target: 'VexDB', kind: '' }];
  const model = await reader(
    STORES,
    [['cart service', 'stores_in', 'MoroDB']],
    [{ option: 'o2', quote: 'VexDB', changes }],
  );
  await box.mine({}, model.env);
  expect((await box.entries())[0].options.map(steps)).toEqual([
    undefined,
    ['add_entity VexDB', 'add_relationship stores_in', 'remove_entity'],
    undefined,
  ]);
  for (const source of [undefined, ['markdown'], ['adr']]) {
    box.touch();
    expect(await box.mine({ source })).toMatchObject(QUIET);
  }
  box.write({ 'docs/adr/0001-cart.md': adr('superseded') });
  await box.mine();
  expect([await box.claims(), await box.faults()]).toEqual([[], []]);
});

test("a person's records are cited and never changed, and what they judged outlives its text", async () => {
  const box = project({ 'docs/design.md': DESIGN });
  const own = { schema_version: 1, record_type: 'entity', id: 'tax', kind: 'service', name: 'Tax-Service' };
  await writeRecords(await box.open(), [own]);
  await box.mine({}, (await reader(DESIGN, TAX)).env);
  const { origin, ...claim } = (await box.records()).claims.find(({ predicate }) => predicate === 'uses');
  const review = { ...claim, id: 'mine-own', epistemic_state: 'confirmed', reviewer: 'human', reviews: claim.id };
  await writeRecords(await box.open(), [review]);
  expect(await box.mine()).toMatchObject(QUIET);

  box.write({ 'docs/design.md': 'Nothing here.\n' });
  await box.mine();
  const { entities, claims, evidence } = await box.records();
  expect(entities).toEqual([expect.objectContaining({ name: 'MoroDB' }), own]);
  expect(claims).toEqual([{ ...claim, origin }, review]);
  expect(evidence.map(({ state }) => state)).toEqual(['unresolved']);
});

test('a rejected entity takes its claims with it, and stays out until that is undone', async () => {
  const box = project({ 'docs/design.md': DESIGN });
  const judge = async (verdict) => judgeEntity(await box.open(), { entity: 'vex', verdict, reason: 'A person.' });
  const graph = async () => {
    const { entities, relationships, invalid_assumptions } = await architectureGraph(await box.open(), {});
    return [
      entities.length,
      relationships.length,
      invalid_assumptions.length,
      (await listClaims(await box.open())).length,
    ];
  };
  await box.mine({}, (await reader(DESIGN, TAX)).env);
  expect((await judge('reject')).record).toMatchObject({ epistemic_state: 'rejected', reason: 'A person.' });
  expect((await judge('reject')).result).toBe('unchanged');
  expect(await graph()).toEqual([2, 1, 0, 1]);
  await box.mine();
  expect(await graph()).toEqual([2, 1, 0, 1]);
  expect(await box.faults()).toEqual([]);

  await judge('restore');
  await box.mine();
  expect(await graph()).toEqual([3, 2, 0, 2]);
  const { id } = (await box.records()).claims.find(({ predicate }) => predicate === 'calls');
  await reviewRecord(await box.open(), { id, verdict: 'confirm' });
  await expect(judge('reject')).rejects.toThrow(/is named by review-/);
});

test("a model's faults are sent back once, its sound part is kept, and a bad delta is set aside", async () => {
  const box = project({
    'docs/adr/0001-cart.md': `${adr('accepted')}\n## Notes\n\nLabels come out of a thing we call inkwell.\n`,
  });
  await box.mine();
  const quote = 'Labels come out of a thing we call inkwell.';
  const changes = [{ op: 'remove', name: 'Ghost', target: '', kind: '' }];
  const model = await scriptedModel([
    {
      entities: [
        { name: 'inkwell', kind: 'service', aliases: [], quote },
        { name: 'cart service', kind: 'service', aliases: [], quote: STORES },
        { name: 'Oracle', kind: 'datastore', aliases: [], quote: 'It all lives in Oracle.' },
      ],
      claims: [{ subject: 'cart service', predicate: 'calls', object: 'inkwell', quote }],
      options: [{ option: 'o2', quote: 'VexDB', changes }],
    },
  ]);
  expect(await box.mine({}, model.env)).toMatchObject({ ok: true, architecture: { set_aside: 1 } });
  expect(model.requests).toHaveLength(2);
  expect(model.requests[1].messages.at(-1).content).toMatch(/"Oracle" is in 0 passages.*no entity "Ghost"/);
  expect(await box.claims()).toContain('cart service calls inkwell');
  expect((await box.records()).entities.map(({ name }) => name)).not.toContain('Oracle');
  expect((await box.entries())[0].options[1].delta).toMatchObject({
    operations: [],
    extraction_review: { status: 'required', changes },
  });
  expect(await box.faults()).toEqual([]);

  for (const env of [model.env, {}]) {
    box.touch();
    expect(await box.mine({}, env)).toMatchObject(QUIET);
  }
  expect(model.requests).toHaveLength(2);
  box.write({ 'docs/adr/0001-cart.md': adr('accepted') });
  await box.mine();
  expect(await box.claims()).not.toContain('cart service calls inkwell');
});

test('a delta that was set aside waits in the inbox until a person clears it', async () => {
  const delta = { operations: [], extraction_review: { status: 'required', changes: [], errors: ['no Ghost'] } };
  const box = project(entry('bus', { options: [{ label: 'B', title: 'Queue', delta }] }));
  const waiting = async () => (await listInbox(await box.open())).deltas;
  expect(await waiting()).toEqual([{ decision: 'bus', option: 'B', title: 'Queue', errors: ['no Ghost'] }]);
  await editDelta(await box.open(), { decision: 'bus', option: 'B', clear: true });
  expect(await waiting()).toEqual([]);
});
