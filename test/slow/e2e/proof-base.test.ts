import { expect, test } from 'vitest';
import { job, jobs, night } from './overnight/night.js';

const suite = (name, body = '') => `require('node:test')('${name}', () => { ${body} });\n`;
const config = { project: { test_cmd: 'node --test' }, workflow: { proof: 'tests' } };
const AGENT = `echo "exports.a = 1;" > src/$LL_ISSUE_ID.js
echo "require('node:test')('$LL_ISSUE_ID', () => { require('../src/$LL_ISSUE_ID.js'); });" > test/$LL_ISSUE_ID.test.js`;

test('a red base stops the run and fails doctor --run, with the name of the test', async () => {
  const red = { 'test/old.test.js': suite('rounds halves', 'throw 1;') };
  const body = '## Acceptance Criteria\n\n- `node --test` passes.\n';
  const box = night({ ...job(1, { body }), ...red }, { agent: AGENT, config });
  for (const args of [
    ['run', '--until', 'done'],
    ['doctor', '--run'],
  ]) {
    const { code, stdout, stderr } = await box.run(args);
    expect([code, stdout + stderr]).toEqual([
      1,
      expect.stringMatching(/old.test.js: rounds halves.*Make it pass on main/s),
    ]);
  }
  expect(box.calls()).toEqual([]);
  box.write({ 'test/old.test.js': suite('rounds halves') });
  box.commit();
  expect((await box.run(['doctor', '--run'])).stdout).toMatch(/commands +pass on main .* with 1 test/);
});

test.each([
  [1, 1 + 2 + 2],
  [2, 1 + 2 + 3],
])('two issues with %i workers take %i test runs, the base included', async (workers, runs) => {
  const box = night({ ...jobs(2), 'test/old.test.js': suite('old') }, { agent: AGENT, config });
  box.write({
    '.ll/ll-config.json': box
      .read('.ll/ll-config.json')
      .replace('node --test', `echo >> '${box.scratch}/runs'; node --test`),
  });
  box.commit();
  const barrier = `until [ $(wc -l < "$SCRATCH/calls") -ge ${workers} ]; do sleep 0.05; done`;
  box.setAgent(`${barrier}\n${AGENT}`);
  const { issues } = await box.work({ workers, overlap: 'ignore' });
  expect(issues.flatMap(({ work }) => work.evidence.fixed).sort()).toEqual([
    'test/FEAT-001.test.js: FEAT-001',
    'test/FEAT-002.test.js: FEAT-002',
  ]);
  expect([box.landed().length, box.readScratch('runs').length]).toEqual([2, runs]);
});
