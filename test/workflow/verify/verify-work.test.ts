import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { verifyWork } from '../../../src/workflow/steps/verify/verify-work.js';
import { readWork } from '../../../src/workspace/work.js';
import { CONFIG, FIX, workFixture } from './fixture.js';

test('the record holds the feedback or the proven tree, never a stale one', async () => {
  const box = await workFixture();
  const step = await box.step();
  const verify = async () => [await verifyWork(step, 'BUG-001'), readWork(step.project, 'BUG-001')];
  box.write({ [CONFIG]: { project: { name: 'changed on the target' } } });
  box.git('commit', '-qam', 'Name it');
  box.sh(`git merge -q main; ${FIX}`);
  const proven = await verify();
  const tree = box.git('rev-parse', 'tiebreak/BUG-001^{tree}').trim();
  expect(proven).toMatchObject([{ type: 'PROVEN' }, { proven: tree, feedback: '' }]);
  rmSync(box.work.path, { recursive: true });
  expect(await verify()).toMatchObject([{ type: 'PROVEN' }, { proven: tree }]);
  box.sh('git checkout main -- src');
  const [event, work] = await verify();
  expect(event).toMatchObject({ type: 'REJECTED', reason: 'the agent changed nothing' });
  expect([work.proven, work.feedback]).toEqual([undefined, expect.stringContaining('changed nothing')]);
});
