// Whole runs in the sandbox, and in repositories that are out of the ordinary.
import { execFileSync } from 'node:child_process';
import { chmodSync, rmSync } from 'node:fs';
import { delimiter } from 'node:path';
import { expect, test } from 'vitest';
import { sandboxStatus } from '../../../src/project/sandbox/status.js';
import { DILIGENT } from '../../support/agent-project.js';
import { WITH_BUBBLEWRAP } from '../../support/bubblewrap.js';
import { sandbox } from '../../support/sandbox.js';
import { jobs, night } from './overnight/night.js';

const hasBubblewrap = sandboxStatus({ config: { workflow: { sandbox: 'on' } }, callerEnv: WITH_BUBBLEWRAP }).active;
const realGit = execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim();
const hasReftable = execFileSync('git', ['--version'], { encoding: 'utf8' }).split('.')[1] >= 45;
const STRAY = `(cd "$CHECKOUT" && echo BROKEN > src/index.js && git commit -qm Stray src/index.js); ${DILIGENT}`;
const COMMITS = `${DILIGENT} && git add src && git commit -qm Mine`;

function project(agent, workflow = {}, files = {}) {
  const config = { project: { test_cmd: 'true' }, workflow: { proof: 'commands', ...workflow } };
  return night({ ...jobs(1), ...files }, { agent, config });
}

async function resultOf(box) {
  const run = await box.run(['run', '--json'], { env: WITH_BUBBLEWRAP });
  return run.stdout === '' ? run.stderr : run.json.issues[0];
}

test.runIf(hasBubblewrap)('in the sandbox, an agent commits on its branch and not on the target', async () => {
  const box = project(`${STRAY}; ${COMMITS}`, { sandbox: 'on' });
  expect(await resultOf(box)).toMatchObject({ result: 'done' });
  expect(box.git('log', '--format=%s')).toBe('FEAT-001: Job 1\nStart\n');
  expect((await box.run(['report', '--json'])).json.warnings).toEqual([]);
});

test('without it, the report says so and names the commit that appeared', async () => {
  const box = project(STRAY, { sandbox: 'off' });
  await resultOf(box);
  const stray = box.git('log', '--format=%h', '--abbrev=7', '--grep=Stray').trim();
  const { stdout } = await box.run(['report']);
  expect(stdout).toContain('Agents ran without a sandbox, since workflow.sandbox is off.');
  expect(stdout).toContain(`Commit ${stray} "Stray" appeared on main while the agent worked on FEAT-001`);
});

test('the worktree has no .env, and work that copies it from the checkout does not land', async () => {
  const box = project(
    `test ! -e .env && cp "$CHECKOUT/.env" .env.example && ${DILIGENT}`,
    { sandbox: 'off' },
    { '.gitignore': '.env\n' },
  );
  box.write({ '.env': 'DB_PASSWORD=hunter2\n' });
  const outcome = await resultOf(box);
  expect(outcome).toMatchObject({ result: 'failed', reason: expect.stringContaining('DB_PASSWORD') });
  expect(JSON.stringify(outcome) + box.prompt('FEAT-001')).not.toContain('hunter2');
});

test('`git clean -ffdx` in the checkout leaves the work alone', async () => {
  const box = project(`${DILIGENT} && git -C "$CHECKOUT" clean -ffdxq`, { sandbox: 'off' });
  expect(await resultOf(box)).toMatchObject({ result: 'done' });
  expect(box.git('show', 'main:src/FEAT-001.txt')).toBe('FEAT-001\n');
});

test('an untracked issue that it deletes fails with the cause, and its work is kept', async () => {
  const box = project(`${DILIGENT} && git -C "$CHECKOUT" clean -ffdxq`, { sandbox: 'off' });
  box.git('rm', '-r', '--quiet', '--cached', '.issues');
  box.git('commit', '--quiet', '--message', 'Untrack');
  expect(await resultOf(box)).toMatchObject({ result: 'failed', reason: expect.stringContaining('`git clean`') });
  expect(box.git('show', 'tiebreak/FEAT-001:src/FEAT-001.txt')).toBe('FEAT-001\n');
});

test.runIf(hasReftable).each(hasBubblewrap ? ['on', 'off'] : ['off'])(
  'a reftable works, with the sandbox %s',
  async (mode) => {
    const box = project(COMMITS, { sandbox: mode });
    rmSync(box.path('.git'), { recursive: true });
    box.git('init', '--quiet', '--ref-format=reftable', '--initial-branch=main');
    box.commit('Start');
    expect(await resultOf(box)).toMatchObject({ result: 'done' });
    expect([box.git('status', '--porcelain'), box.read('src/FEAT-001.txt'), box.branches()]).toEqual([
      '',
      'FEAT-001\n',
      [],
    ]);
  },
);

test('a git that is too old is named before any agent starts', async () => {
  const bin = sandbox(
    { git: `#!/bin/sh\n[ "$1" = --version ] && exec echo git version 2.30.2\nexec '${realGit}' "$@"\n` },
    { git: false },
  );
  chmodSync(bin.path('git'), 0o755);
  const box = project(DILIGENT);
  const { code, stdout, stderr } = await box.run(['run'], { env: { PATH: bin.root + delimiter + process.env.PATH } });
  expect([code, stdout + stderr, box.calls()]).toEqual([1, expect.stringContaining('git 2.30.2 is too old'), []]);
});
