import { expect, test } from 'vitest';
import { QUOTE, SHOP } from '../../graph/record-fixtures.js';
import { sandbox } from '../../support/sandbox.js';

test('a person adds to the graph and reviews a claim from the command line', async () => {
  const box = sandbox(SHOP);
  const run = (...args) => box.run(['architecture', ...args]);
  expect((await box.run(['inbox'])).stdout).toContain('c1  Shop uses Ledger');
  expect((await run('claims')).stdout).toContain(QUOTE);
  expect((await run('add-entity', 'Mail Relay', '--kind', 'service')).stdout).toContain('mail-relay: added');
  await run('add-relationship', 'Shop', 'calls', 'Mail Relay');
  expect((await run('list')).stdout).toContain('shop calls mail-relay');
  const { json } = await run('correct', 'c1', '--object', 'Mail Relay', '--json');
  expect(json.text).toBe('Shop uses Mail Relay');
  expect((await run('claims')).stdout).toContain('No claim waits');
  expect((await run('undo', json.id)).stdout).toContain('No longer asserted');
  expect(await run('reject', 'nothing')).toMatchObject({ code: 1, stderr: expect.stringContaining('claims --all') });
  expect((await box.run(['verify'])).code).toBe(0);
});
