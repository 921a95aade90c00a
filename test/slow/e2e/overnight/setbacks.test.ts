import { expect, test } from 'vitest';
import { DILIGENT } from '../../../support/agent-project.js';
import { resultsOf } from '../../../workflow/run/backlog.js';
import { byIssue, job, jobs, night } from './night.js';

const failWith = (kind) => `echo '${JSON.stringify({ type: 'error', kind, retry_after_seconds: 60 })}'; exit 1`;

test('rate limits are waited out, and spend no attempt', async () => {
  let skipped = 0;
  const clock = {
    now: () => new Date(Date.now() + skipped),
    sleep: async (ms) => {
      skipped += ms;
    },
  };
  const box = night(job(1), {
    config: { workflow: { max_repairs: 0, max_attempts_per_run: 2 } },
    agent: `if [ "$(wc -l < "$SCRATCH/calls")" -le 3 ]; then ${failWith('rate_limit')}; fi; ${DILIGENT}`,
  });
  expect(resultsOf(await box.work({}, { clock }))).toEqual({ 'FEAT-001': 'done' });
  expect(box.calls()).toHaveLength(4);
  expect(skipped).toBeGreaterThan(170_000);
});

test.each(['auth', 'quota'])('a failure of kind %s stops the run at once, and fails no issue', async (kind) => {
  const box = night(jobs(2), { agent: failWith(kind) });
  expect(await box.work()).toMatchObject({ stopped: expect.any(String), issues: [] });
  expect(box.calls()).toEqual(['FEAT-001']);
});

test('an agent that talks of rate limits and hangs times out with all it started, and the next issue runs', async () => {
  const detached = `require('child_process').spawn('sleep', ['600'], { detached: true, stdio: 'inherit' })`;
  const box = night(jobs(2), {
    config: { automation: { timeout_seconds: 2 } },
    agent: byIssue({ 1: `printf '429: rate limit exceeded'; '${process.execPath}' -e "${detached}"` }, DILIGENT),
  });
  expect((await box.work()).issues).toMatchObject([
    { result: 'failed', reason: expect.stringMatching(/\b2 s/) },
    { result: 'done' },
  ]);
  expect([box.calls(), box.processes()]).toEqual([['FEAT-001', 'FEAT-002'], []]);
});

test('repairs that are used up end in failure, each having been told what was wrong', async () => {
  const box = night(job(1), {
    config: {
      workflow: { max_repairs: 1 },
      project: { test_cmd: 'echo "expected $((2 + 3))"; test ! -e src/more.js' },
    },
    agent: 'echo "export {};" >> src/more.js',
  });
  expect(resultsOf(await box.work())).toEqual({ 'FEAT-001': 'failed' });
  expect([box.calls().length, box.landed()]).toEqual([2, []]);
  expect(box.prompt('FEAT-001')).toContain('expected 5');
});
