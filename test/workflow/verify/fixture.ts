import { execFileSync } from 'node:child_process';
import { selectHost } from '../../../src/hosts/select-host.js';
import { judgeWork } from '../../../src/workflow/steps/verify/verify.js';
import { snapshotWork } from '../../../src/workspace/worktree/snapshot.js';
import { openWork } from '../../../src/workspace/worktree/worktree.js';
import { sandbox } from '../../support/sandbox.js';
import { ISSUE, issueText } from '../../support/step-fixture.js';

export const CONFIG = '.ll/ll-config.json';
export const FIX = 'echo "total = 2" > src/cart.py';
export const IS_FIXED = 'grep -q "total = 2" src/cart.py';
export const testing = (test_cmd, more = {}) => ({ [CONFIG]: { project: { test_cmd }, ...more } });

/** A repository with an open worktree for BUG-001. `check` runs a script there, as an agent would, and judges it. */
export async function workFixture(files = {}, { folder = '.', env = {} } = {}) {
  const all = { [CONFIG]: {}, [ISSUE]: issueText('Sum them.\n'), 'src/cart.py': 'total = 1\n', ...files };
  all[CONFIG] = { ...all[CONFIG], workflow: { proof: 'commands', ...all[CONFIG].workflow } };
  const box = sandbox(Object.fromEntries(Object.entries(all).map(([path, text]) => [`${folder}/${path}`, text])));
  const step = async () => {
    const project = await box.open({ cwd: box.path(folder), env });
    return { project, host: await selectHost(project), dryRun: false };
  };
  const work = await openWork(await step(), 'BUG-001');
  const sh = (script) => execFileSync('sh', ['-ec', script], { cwd: work.root, encoding: 'utf8', stdio: 'pipe' });
  const check = async (script = '', more = {}) => {
    if (script) sh(script);
    const context = { ...(await step()), ...more };
    const proof = await judgeWork(context, work, await snapshotWork(context.project, work));
    const told = (field, gap) => proof.findings.map((finding) => finding[field]).join(gap);
    return {
      ...proof,
      ok: proof.findings.length === 0,
      reason: told('detail', '; '),
      feedback: told('repair', '\n\n'),
    };
  };
  return Object.assign(box, { step, work, sh, check });
}
