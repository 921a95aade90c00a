import { expect, test } from 'vitest';
import { importDecisions } from '../../src/capture/import/import.js';
import { applyJudgements } from '../../src/decisions/architecture/effective.js';
import { readArchitecture } from '../../src/decisions/architecture/read-architecture.js';
import { editDelta } from '../../src/graph/delta.js';
import { verify } from '../../src/rules/verify/verify.js';
import { sandbox } from '../support/sandbox.js';

const file = (folder, type, id, body) => ({
  [`.decision/${folder}/${id}.yaml`]: `schema_version: decision/v1\nrecord_type: ${type}\nid: ${id}\n${body}\n`,
});
const shop = (name) => file('entities', 'entity', 'shop', `kind: service\nname: ${name}`);
const alias = (id, more) => file('aliases', 'alias', id, `entity_id: db\nname: Lite\nconfidence: 0.9\n${more}`);
const decision = (id, operation) =>
  file(
    'decisions',
    'decision',
    id,
    `title: Storage\nselected_option: lite\noptions:\n- {id: lite, delta: {operations: [${operation}]}}\n- {id: none, delta: {operations: []}}`,
  );
const LOG = {
  ...shop('Shop'),
  ...decision('store', '{op: add_entity, entity: {id: db, kind: datastore, name: SQLite}}'),
  ...file('relationships', 'relationship', 'r1', 'from: shop\nto: db\nkind: stores_in'),
  ...file('scenarios', 'scenario', 'bare', 'selections: {store: none}'),
  ...alias('a1', 'epistemic_state: confirmed'),
  ...alias('a2', 'epistemic_state: rejected\nreviewer: human\nreviewed_alias: a1\nsupersedes: []'),
};

async function setUp(more = {}) {
  const box = sandbox({ ...LOG, ...more }, { git: false });
  return { box, project: await box.open({ exactRoot: true, env: { GIT_AUTHOR_NAME: 'Lead' } }) };
}

test("Switchplinth's records come in with their reviews, and follow their source", async () => {
  const { box, project } = await setUp();
  const counts = async (input = {}) =>
    (await importDecisions(project, { prefix: 'x-', ...input })).logs[0].architecture;
  expect(await counts({ dryRun: true })).toMatchObject({ added: 5 });
  expect((await readArchitecture(project)).entities).toEqual([]);
  await counts();
  const records = await readArchitecture(project);
  expect(records.scenarios[0].selections).toEqual({ 'x-store': 'none' });
  expect(records.aliases[1]).toMatchObject({ reviews: 'a1', confidence: 0.9 });
  expect(applyJudgements(records).aliases).toEqual([]);
  expect(await verify(project)).toMatchObject({ errors: [], warnings: [] });
  box.write(shop('Web Shop'));
  expect(await counts()).toEqual({ added: 0, updated: 1, unchanged: 4, kept: 0 });
});

test('what verify would refuse is named and skipped, and a record of our own is kept', async () => {
  const own = { schema_version: 1, record_type: 'entity', id: 'shop', kind: 'app', name: 'Ours' };
  const { project } = await setUp({
    '.ll/architecture/entities/shop.json': own,
    ...decision('hollow', '{op: add_entity}'),
    ...file('entities', 'entity', 'nameless', 'kind: service'),
    ...file('relationships', 'relationship', 'r2', 'from: shop\nto: nameless\nkind: calls'),
  });
  expect((await importDecisions(project)).skipped.map(({ id }) => id)).toEqual(['hollow', 'nameless', 'r2']);
  expect((await readArchitecture(project)).entities).toEqual([own]);
  expect((await verify(project)).ok).toBe(true);
});

test("a person changes an option's delta, and the next import leaves it", async () => {
  const { project } = await setUp();
  await importDecisions(project);
  const edit = (more = {}) => editDelta(project, { decision: 'store', option: 'NONE', ...more });
  const change = {
    add: [{ name: 'Flat files', kind: 'datastore' }],
    link: [{ from: 'Shop', kind: 'uses', to: 'flat files' }],
  };
  const { operations } = await edit(change);
  expect(operations).toMatchObject([
    { entity: { id: 'flat-files' } },
    { relationship: { from: 'shop', to: 'flat-files' } },
  ]);
  expect((await edit(change)).changed).toBe(false);
  await expect(edit({ delta: { operations: [{ op: 'remove_entity' }] } })).rejects.toThrow(
    'operations.0.id is missing',
  );
  await expect(edit({ option: 'Z' })).rejects.toThrow('lite, none');
  await importDecisions(project);
  expect((await edit()).operations).toEqual(operations);
  expect(await verify(project)).toMatchObject({ errors: [], warnings: [] });
  expect((await edit({ clear: true })).operations).toEqual([]);
});
