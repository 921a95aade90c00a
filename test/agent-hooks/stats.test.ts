import { expect, test } from 'vitest';
import { hookStats } from '../../src/agent-hooks/stats.js';
import { hooked, NO_LOG, UTC } from './fixture.js';

const statsOf = async (box) => hookStats(await box.open());
const BAD = 'console.log(1);\n';

test('each delivery is judged by the next change to its file', async () => {
  const box = hooked([NO_LOG, UTC], { 'src/a.js': BAD }, { git: true });
  await box.writing('src/a.js', `${BAD}fine();\n`);
  await box.writing('src/b.js', BAD);
  await box.writing('bill.js', '');
  expect(await statsOf(box)).toMatchObject({ conversations: 1, notices: 2, blocks: 1, no_change: 2, not_checkable: 1 });

  box.write({ 'src/a.js': `${BAD}fine();\n`, 'src/b.js': BAD });
  expect(await statsOf(box)).toMatchObject({ followed: 1, contradicted: 1 });
  box.commit();
  box.write({ 'src/a.js': `${BAD}console.log(2);\n` });
  expect((await statsOf(box)).entries).toMatchObject([
    { id: 'R-1', deliveries: 2, followed: 1, contradicted: 1 },
    { id: 'D-1', statement: 'Store UTC', not_checkable: 1 },
  ]);
  expect((await box.run(['hook', 'stats'])).stdout).toMatch(/^R-1 +0 +1 +1 +1 +1 +Log through the logger$/m);
});

test('context is judged by any file under the rule, and a coupling by its targets', async () => {
  const coupling = { id: 'C-1', type: 'coupling', if_changed: 'api.js', then_check: ['api.md'] };
  const box = hooked([NO_LOG, coupling], {}, { git: true });
  await box.hook('session-start', {});
  await box.writing('api.js', '');
  box.write({ 'api.js': 'x', 'api.md': 'x' });
  box.commit();
  box.write({ 'src/é b.js': BAD });
  box.commit();
  expect((await statsOf(box)).entries).toMatchObject([
    { id: 'R-1', context: 1, contradicted: 1 },
    { id: 'C-1', notices: 1, followed: 1 },
  ]);
});

test('without git, deliveries are only counted', async () => {
  const box = hooked([NO_LOG]);
  expect(await statsOf(box)).toMatchObject({ deliveries: 0, since: null, entries: [] });
  await box.writing('src/a.js', '');
  expect(await statsOf(box)).toMatchObject({ deliveries: 1, not_checkable: 1 });
});
