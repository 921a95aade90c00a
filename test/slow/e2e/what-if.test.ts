import { existsSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { add, link, SHOP } from '../../graph/compile/fixture.js';
import { sandbox } from '../../support/sandbox.js';

const foreign = (record_type, id, fields) =>
  JSON.stringify({ schema_version: 'decision/v1', record_type, id, ...fields });
const option = (id, operations) => ({ id, delta: { operations } });

test('an imported Switchplinth decision can be switched, and the receipt survives the cache', async () => {
  const box = sandbox({
    '.decision/entities/till.yaml': foreign('entity', 'till', { kind: 'service', name: 'Till' }),
    '.decision/decisions/bus.yaml': foreign('decision', 'bus', {
      title: 'Transport',
      selected_option: 'option-log',
      options: [
        option('option-log', [add('log'), link('till', 'publishes_to', 'log')]),
        option('option-queue', [add('queue'), add('retries'), link('till', 'publishes_to', 'queue')]),
      ],
    }),
  });
  expect((await box.run(['decisions', 'import', '.decision'])).code).toBe(0);
  box.commit();
  const ask = async () => (await box.run(['what-if', 'bus=option-queue', '--json'])).json;
  const first = await ask();
  expect(first).toMatchObject({ entities: [{ id: 'queue' }, { id: 'retries' }, { id: 'till' }], conflicts: [] });
  const { own } = (await box.open()).state;
  expect(existsSync(own)).toBe(true);
  rmSync(own, { recursive: true });
  expect(await ask()).toEqual(first);
  expect(box.git('status', '--porcelain')).toBe('');
});

test('the commands print text and Mermaid, and refuse a slip', async () => {
  const box = sandbox(SHOP);
  const out = async (...args) => (await box.run(args)).stdout;
  expect(await out('graph')).toContain('ORDERS (service, orders)\n  publishes to KAFKA');
  expect(await out('graph', 'orders')).toContain('WEB calls ORDERS');
  expect(await out('what-if')).toMatch(/bus=kafka +Use kafka \(selected\)/);
  expect(await out('what-if', 'bus=sqs', '--save', 'managed')).toMatch(/- +KAFKA \(queue\)[\s\S]*\+ +SQS \(queue\)/);
  expect(await out('graph', '--scenario', 'managed', '-f', 'mermaid')).toMatch(/^flowchart LR\n[\s\S]*"SQS"/);
  for (const args of [['bus'], ['bus=nope'], ['bus=sqs', 'bus=kafka'], ['--json', '-f', 'mermaid']]) {
    expect(await box.run(['what-if', ...args])).toMatchObject({ code: 2, stdout: '' });
  }
});
