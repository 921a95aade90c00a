import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { readArchitecture } from '../../src/decisions/architecture/read-architecture.js';
import { writeRecords } from '../../src/decisions/architecture/write-records.js';
import { addEntity, addRelationship, removeRecord } from '../../src/graph/edit-records.js';
import { verify } from '../../src/rules/verify/verify.js';
import { sandbox } from '../support/sandbox.js';
import { claim, edge, entity, evidence, filesOf, SHOP, scenario } from './record-fixtures.js';

const ENTITIES = '.ll/architecture/entities';
const open = async (files, git = false) => {
  const box = sandbox(files, { git });
  return { box, project: await box.open({ exactRoot: true, env: { GIT_AUTHOR_NAME: 'Lead' } }) };
};

test('the digest follows what the records say, not how they are saved or cached', async () => {
  const { box, project } = await open(filesOf(entity('shop')), true);
  const digest = async (from = project) => (await readArchitecture(from)).digest;
  // Only files that have rested are cached.
  await setTimeout(60);
  const first = await digest();
  expect(await digest()).toBe(first);
  const reordered = JSON.stringify({ name: 'shop', ...entity('shop') }, null, 1).replaceAll('\n', '\r\n');
  const saved = { [`${ENTITIES}/Mine.JSON`]: Buffer.from(`\ufeff${reordered}`) };
  expect(await digest((await open({ ...saved, ...filesOf(scenario('s', {})) })).project)).toBe(first);
  box.write(filesOf(entity('shop', { name: 'shoq' })));
  await setTimeout(60);
  expect(await digest()).not.toBe(first);
});

test.each([
  ['{"id": ', 'not valid JSON'],
  [entity('x', { schema_version: 2 }), 'schema_version'],
  [entity('../x'), 'id must match'],
  [entity('x', { epistemic_state: 'inferred' }), 'cites no evidence'],
  [entity('shop'), 'neither is read'],
])('a bad file is named, costs no other, and stops writes: %#', async (content, cause) => {
  const path = `${ENTITIES}/x.json`;
  const { box, project } = await open({ ...SHOP, [path]: content });
  expect((await readArchitecture(project)).entities[0].id).toBe('ledger');
  expect(box.warnings).toMatchObject([{ path, message: expect.stringContaining(cause) }]);
  expect((await verify(project)).errors).toMatchObject([{ path }]);
  await expect(writeRecords(project, [entity('new')])).rejects.toThrow(path);
});

test('one bad record in a batch leaves all unwritten', async () => {
  const { project } = await open({});
  await expect(writeRecords(project, [entity('a'), entity('b', { name: ' ' })])).rejects.toThrow('name');
  await expect(writeRecords(project, [entity('a'), entity('A')])).rejects.toThrow('only in case');
  expect((await readArchitecture(project)).entities).toEqual([]);
});

test('entities and relationships are added and removed by hand', async () => {
  const { project } = await open({});
  const add = (name, more = {}) => addEntity(project, { name, kind: 'service', ...more });
  const ids = [];
  for (const name of ['Order Service', 'C', 'C++', '倉庫']) ids.push((await add(name)).record.id);
  expect([ids[0], new Set(ids).size]).toEqual(['order-service', 4]);
  expect((await add('C')).result).toBe('unchanged');
  await expect(add('C', { kind: 'language' })).rejects.toThrow('--replace');
  expect((await add('C', { kind: 'language', replace: true })).result).toBe('updated');
  await expect(addRelationship(project, { from: 'C', kind: 'uses', to: 'D' })).rejects.toThrow(
    'no entity is called "D"',
  );
  const { record } = await addRelationship(project, { from: 'order service', kind: 'Written in', to: 'C' });
  expect(record).toMatchObject({ from: 'order-service', kind: 'written_in', to: 'c' });
  await expect(removeRecord(project, { id: 'c' })).rejects.toThrow(`named by ${record.id}`);
  for (const id of [record.id, 'c']) await removeRecord(project, { id });
  expect((await readArchitecture(project)).entities).toHaveLength(3);
});

test.each([
  [edge('r', 'shop', 'gone'), 'errors', 'the entity gone'],
  [claim('c2', 'shop', 'calls', 'ledger', { evidence: ['lost'] }), 'errors', 'cites lost'],
  [evidence({ quote: 'Something else.' }), 'errors', 'does not match its hash'],
  [claim('u', 'shop', 'calls', 'ledger', { undoes: 'lost' }), 'errors', 'undoes lost'],
  [claim('h', 'shop', 'calls', 'gone', { reviewer: 'human', epistemic_state: 'asserted' }), 'warnings', 'gone'],
  [scenario('s', { lost: 'A', 'FEAT-001': 'B' }), 'warnings', 'no such decision'],
])('verify checks references: %#', async (record, level, cause) => {
  const { project } = await open({ ...SHOP, ...filesOf(record) });
  const found = [{ path: Object.keys(filesOf(record))[0], message: expect.stringContaining(cause) }];
  expect(await verify(project)).toMatchObject({ errors: [], warnings: [], [level]: found });
});

test('verify --staged judges the index', async () => {
  const { box, project } = await open(SHOP, true);
  const verdicts = async () => [(await verify(project)).ok, (await verify(project, { staged: true })).ok];
  box.write({ [`${ENTITIES}/shop.json`]: '[]' });
  expect(await verdicts()).toEqual([false, true]);
  box.git('add', '--all');
  box.write(SHOP);
  expect(await verdicts()).toEqual([true, false]);
});
