import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { STEPS } from '../../src/workflow/steps.js';
import { CONFIG, FIX, workFixture } from './verify/fixture.js';

test('the step names the tree that it judged, and leaves out what the agent merged in from the target', async () => {
  const box = await workFixture();
  const verify = async () => STEPS.verify(await box.step(), { id: 'BUG-001' });
  box.write({ [CONFIG]: { project: { name: 'changed on the target' }, workflow: { proof: 'commands' } } });
  box.git('commit', '-qam', 'Name it');
  box.sh(`git merge -q main; ${FIX}`);
  const proven = await verify();
  const [base, tree] = box.git('rev-parse', 'main', 'tiebreak/BUG-001^{tree}').split('\n');
  expect(proven).toMatchObject({ proof: { base, tree, findings: [] }, diffstat: { files: 1, added: 1, removed: 1 } });
  expect(JSON.parse(JSON.stringify(proven))).toEqual(proven);
  rmSync(box.work.path, { recursive: true });
  expect((await verify()).proof).toMatchObject({ tree, findings: [] });
  box.sh('git checkout main -- src');
  const changedNothing = expect.stringContaining('changed nothing');
  expect((await verify()).proof.findings).toMatchObject([{ detail: changedNothing, blocks: 'refuse' }]);
});
