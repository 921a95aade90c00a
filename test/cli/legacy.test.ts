import { expect, test } from 'vitest';
import { byIssue, job, jobs, night } from '../slow/e2e/overnight/night.js';
import { agentProject, DILIGENT } from '../support/agent-project.js';
import { sandbox } from '../support/sandbox.js';
import { OPTIONS, resultsOf } from '../workflow/run/backlog.js';

const AUTO = { program: 'll-auto' };
const PARALLEL = { program: 'll-parallel' };

test.each([
  [AUTO, [], 'no host that edits code'],
  [PARALLEL, ['--resume', '--skip-learning-gate'], 'no host that edits code'],
  [AUTO, ['--context-limit', '1000'], 'does not support --context-limit'],
  [PARALLEL, ['--epic-branches'], 'does not support --epic-branches'],
  [AUTO, ['--only', ''], 'empty list'],
])('%o with %j exits 2', async (program, args, message) => {
  const box = sandbox(job(1), { git: false });
  expect(await box.run(args, program)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
});

test('ll-auto marks what it did not start; --force-implement lifts the thresholds, but never the gate', async () => {
  const box = agentProject(
    { ...job(1), ...job(2, { fields: 'decision_needed: true\n', body: OPTIONS }), ...job(3) },
    { agent: 'true', config: { project: { test_cmd: 'true' }, workflow: { decider: 'human', max_repairs: 0 } } },
  );
  const held = await box.run(['--only', 'feat-1,FEAT-002', '--quiet'], AUTO);
  expect(held).toMatchObject({ code: 1, stderr: '' });
  expect(held.stdout).toMatch(/^CONFIDENCE_GATE_BLOCKED FEAT-001\nPHASE1_NOT_STARTED FEAT-002 \S/);

  const forced = await box.run(['--force-implement', '--skip', 'FEAT-003', '--json'], AUTO);
  expect([forced.code, resultsOf(forced.json)]).toEqual([0, { 'FEAT-001': 'failed', 'FEAT-002': 'waiting' }]);
  expect(box.calls()).toEqual(['FEAT-001']);
});

test('ll-parallel selects, times out, keeps branches where told, and exits 1 for a failure', async () => {
  const box = night({ ...jobs(2), ...job(3, { priority: 'P4' }) }, { agent: byIssue({ 2: 'sleep 600' }, DILIGENT) });
  const flags = '-p P2 -w 2 --idle-timeout 2 --worktree-base trees --feature-branches --json';
  const { code, json } = await box.run(flags.split(' '), PARALLEL);
  expect([code, resultsOf(json)]).toEqual([1, { 'FEAT-001': 'done', 'FEAT-002': 'failed' }]);
  expect([box.landed(), box.worktrees()]).toEqual([[], [box.path('trees/FEAT-002')]]);
  expect(box.git('show', 'tiebreak/FEAT-001:src/FEAT-001.txt')).toBe('FEAT-001\n');
});
