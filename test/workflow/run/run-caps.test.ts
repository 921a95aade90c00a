import { expect, test } from 'vitest';
import { runStatus } from '../../../src/workflow/run/status.js';
import { byIssue, jobs, night } from '../../slow/e2e/overnight/night.js';
import { DILIGENT } from '../../support/agent-project.js';
import { resultsOf } from './backlog.js';

const spend = (dollars) => `echo '{"type":"usage","input_tokens":10,"cost_usd":${dollars}}'`;

test("an issue's time cap fails the issue, and not the run", async () => {
  const box = night(jobs(1), { agent: 'sleep 600', config: { parallel: { timeout_per_issue: 0.3 } } });
  const { issues, stopped } = await box.work();
  expect([stopped, issues]).toMatchObject([
    null,
    [{ result: 'failed', reason: expect.stringContaining('timeout_per_issue') }],
  ]);
  expect(box.processes()).toEqual([]);
});

test("the run's time cap ends it for good, and fails no issue", async () => {
  const box = night(jobs(2), { agent: 'sleep 600', config: { workflow: { max_run_seconds: 0.3 } } });
  expect(await box.work()).toMatchObject({
    stopped: expect.stringContaining('max_run_seconds'),
    exhausted: true,
    remaining: ['FEAT-001', 'FEAT-002'],
  });
  expect(runStatus(await box.open()).state).toBe('exhausted');
  expect(await box.work()).toMatchObject({ run: 2, resumed: false });
});

test('a resume keeps what landed and what failed, and goes on counting the cost', async () => {
  const box = night(jobs(4), {
    agent: `${spend(1)}\n${byIssue({ 2: 'exit 1' }, DILIGENT)}`,
    config: { workflow: { max_cost_per_run_usd: 3 } },
  });
  const stop = new AbortController();
  const onProgress = ({ outcome }) => outcome?.id === 'FEAT-002' && stop.abort(new Error('enough'));
  expect(await box.work({ signal: stop.signal, onProgress })).toMatchObject({ stopped: 'enough', exhausted: false });

  const resumed = await box.work();
  expect(resumed).toMatchObject({ resumed: true, exhausted: true, usage: { cost_usd: 3 } });
  expect(resultsOf(resumed)).toMatchObject({ 'FEAT-001': 'done', 'FEAT-002': 'failed' });
  expect(box.calls()).toEqual(['FEAT-001', 'FEAT-002', 'FEAT-003']);
});
