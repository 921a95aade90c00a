import { execFileSync } from 'node:child_process';
import { chmodSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cleanWorktrees } from '../../../../src/workflow/worktrees/clean.js';
import { DILIGENT } from '../../../support/agent-project.js';
import { programPath } from '../../../support/sandbox.js';
import { resultsOf } from '../../../workflow/run/backlog.js';
import { awaitFile, byIssue, job, jobs, night, until } from './night.js';

// It also ends once the scratch folder is gone, so that a failed test leaves no process.
const STALL = 'echo $$ > "$SCRATCH/stalled"; while [ -d "$SCRATCH" ]; do sleep 0.1; done';

test('a live run outlasts a clean-up and a second run; once a script has stopped it, only the rest runs', async () => {
  const box = night(jobs(2), { agent: byIssue({ 2: STALL }, DILIGENT) });
  const runner = box.start(['run']);
  await until(() => box.readScratch('stalled') || runner.child.exitCode !== null);

  await cleanWorktrees(await box.open(), { force: true });
  await expect(box.work()).rejects.toThrow('already going');
  expect(box.worktrees()).toHaveLength(1);

  const script = ['-c', '"$0" "$1" stop && echo alive', process.execPath, programPath('tiebreak')];
  expect(execFileSync('sh', script, { cwd: box.root, encoding: 'utf8' })).toMatch(/alive\n$/);
  expect((await runner.done).code).toBe(1);
  expect(box.processes()).toEqual([]);

  box.setAgent(DILIGENT);
  expect(await box.work()).toMatchObject({ resumed: true, stopped: null });
  expect(box.calls()).toEqual(['FEAT-001', 'FEAT-002', 'FEAT-002']);
  expect(box.landed()).toEqual(['FEAT-001', 'FEAT-002']);
});

test("one of two resumes goes on, and only after the killed runner's agent has ended", async () => {
  const box = night(job(1), { agent: STALL });
  const runner = box.start(['run']);
  await until(() => box.readScratch('stalled') || runner.child.exitCode !== null);
  runner.child.kill('SIGKILL');
  await runner.done;

  const state = 'ps -o stat= -p "$(cat "$SCRATCH/stalled")" | grep -v Z > "$SCRATCH/survivor"';
  box.setAgent(`${state}; ${awaitFile('refused')}; ${DILIGENT}`);
  const release = () => writeFileSync(join(box.scratch, 'refused'), '');
  const resumes = await Promise.allSettled([box.work().finally(release), box.work().finally(release)]);
  expect(resumes.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
  expect([box.readScratch('survivor'), box.calls().length, box.landed()]).toEqual(['', 2, ['FEAT-001']]);
});

test('a runner killed just after its commit reached the branch does not do the issue again', async () => {
  const box = night(job(1));
  const realGit = execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim();
  const tip = box.path('.git/refs/heads/main');
  const killOnceMoved = `grep -q ${box.git('rev-parse', 'main').trim()} '${tip}' || kill -9 $PPID`;
  writeFileSync(join(box.scratch, 'git'), `#!/bin/sh\n'${realGit}' "$@"; code=$?\n${killOnceMoved}\nexit $code\n`);
  chmodSync(join(box.scratch, 'git'), 0o755);
  const killed = await box.run(['run'], { env: { PATH: `${box.scratch}:${process.env.PATH}` } });
  expect([killed.signal, box.landed()]).toEqual(['SIGKILL', ['FEAT-001']]);

  expect(resultsOf(await box.work())).toEqual({ 'FEAT-001': 'done' });
  expect([box.calls(), box.git('rev-list', '--count', 'main')]).toEqual([['FEAT-001'], '2\n']);
  expect([box.git('status', '--porcelain'), box.worktrees(), box.branches()]).toEqual(['', [], []]);
});
