import { cpSync, existsSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { verifyWork } from '../../../src/workflow/steps/verify/verify-work.js';
import { saveWork } from '../../../src/workspace/work.js';
import { ISSUE } from '../../support/step-fixture.js';
import { CONFIG, FIX, workFixture } from '../../workflow/verify/fixture.js';

/** The repository as a kill in the middle of the test command leaves it. */
async function killedMidCheck() {
  const test_cmd = 'test -e ../started || { echo x > report.xml; echo x > src/cart.py; touch ../started; sleep 60; }';
  const box = await workFixture({ [CONFIG]: { project: { test_cmd } }, '.gitignore': '*.local\n' });
  const step = await box.step();
  saveWork(step.project, { ...box.work, issueCopy: ISSUE });
  box.sh(`${FIX}; echo mine > a.local`);
  const stop = new AbortController();
  const running = verifyWork({ ...step, signal: stop.signal }, 'BUG-001').catch(() => {});
  await vi.waitUntil(() => existsSync(box.path('.worktrees/started')), { timeout: 20_000 });
  const gitDir = box.sh('git rev-parse --absolute-git-dir').trim();
  cpSync(gitDir, box.path('saved'), { recursive: true });
  stop.abort();
  await running;
  cpSync(box.path('saved'), gitDir, { recursive: true });
  box.sh('rm a.local; echo x > report.xml; echo x > src/cart.py');
  return { box, step };
}

test("after a kill, what the commands wrote is not taken for the agent's work", async () => {
  const { box, step } = await killedMidCheck();
  expect(await verifyWork(step, 'BUG-001')).toEqual({ type: 'PROVEN' });
  expect(box.sh('git diff --name-only main; cat src/cart.py a.local')).toBe('src/cart.py\ntotal = 2\nmine\n');
  const [, kept] = /Commit (\w+) holds it/.exec(box.warnings.at(-1).remedy);
  expect(box.git('show', `${kept}:report.xml`)).toBe('x\n');
});

test('but what an agent has done since is kept', async () => {
  const { box, step } = await killedMidCheck();
  box.sh(`echo current >> ${ISSUE}; echo "total = 4" > src/cart.py`);
  expect(await verifyWork(step, 'BUG-001')).toEqual({ type: 'PROVEN' });
  expect(box.sh('git show HEAD:src/cart.py; cat a.local')).toBe('total = 4\nmine\n');
});
