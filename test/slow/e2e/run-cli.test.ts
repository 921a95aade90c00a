import { cpSync } from 'node:fs';
import { expect, test } from 'vitest';
import { sandbox } from '../../support/sandbox.js';
import { scriptedModel } from '../../support/scripted-model.js';
import { backlog, issue, reply, resultsOf } from '../../workflow/run/backlog.js';

test('on the example project, a dry run writes nothing and forecasts the real run', async () => {
  const box = sandbox();
  cpSync(new URL('../../../examples/lending-library', import.meta.url), box.root, { recursive: true });
  box.commit();
  const before = box.snapshot({ withGit: true });
  const dry = await box.run(['run', '--dry-run', '--json']);
  expect(resultsOf(dry.json)).toEqual({ 'BUG-001': 'ready', 'FEAT-002': 'ready', 'FEAT-003': 'waiting' });
  expect(box.snapshot({ withGit: true })).toEqual(before);

  const real = await box.run(['run'], { cwd: 'src' });
  expect(real.code).toBe(3);
  expect(real.stdout).toMatch(
    /A JSON file.*\/12 +selected[\s\S]*tiebreak decide FEAT-003 .*--choose[\s\S]*2 ready, 1 waiting/,
  );
});

/** Starts a run of three issues whose model holds back its answer to the second one's confidence check. */
async function stalledRun() {
  let reached;
  const stalled = new Promise((resolve) => {
    reached = resolve;
  });
  const model = await scriptedModel((request) => {
    if (!reached || request.issueId !== 'FEAT-002' || request.step !== 'confidence-check') return reply(request);
    reached();
    reached = undefined;
    return new Promise(() => {});
  });
  const box = backlog(...[1, 2, 3].map((number) => issue(number, { scored: false })));
  const start = () => box.start(['run', '--json'], { env: model.env });
  const runner = start();
  await stalled;
  return { box, model, runner, start };
}

test.each([
  ['kill -9', 'interrupted', ({ runner }) => runner.child.kill('SIGKILL')],
  ['Ctrl-C', 'stopped', ({ runner }) => runner.child.kill('SIGINT')],
  [
    'stop',
    'stopped',
    async ({ box, runner, start }) => {
      expect(await start().done).toMatchObject({ code: 1, stderr: expect.stringContaining('already going') });
      expect((await box.run(['stop', '--json'])).json).toEqual({ stopped: true, pid: runner.child.pid, killed: false });
    },
  ],
])('after %s, the same command does only what is left', async (_name, state, end) => {
  const stalled = await stalledRun();
  const { box, model, runner, start } = stalled;
  await end(stalled);
  expect((await runner.done).code).not.toBe(0);
  expect((await box.run(['status', '--json'])).json).toMatchObject({
    state,
    issues: [{ result: 'ready' }, { state: 'confidence-check' }, { state: 'queued' }],
  });
  if (state === 'interrupted') expect((await box.run(['status'])).stdout).toContain('1 ready, 2 left.');

  const asked = model.requests.length;
  expect(await start().done).toMatchObject({ code: 0, stdout: expect.stringContaining('"resumed": true') });
  expect(model.requests.slice(asked).map(({ issueId, step }) => `${issueId} ${step}`)).toEqual([
    'FEAT-002 confidence-check',
    'FEAT-003 refine',
    'FEAT-003 confidence-check',
  ]);
});
