import { expect, test } from 'vitest';
import { sandbox } from '../../support/sandbox.js';
import { jobs, RULE, RULE_PATH } from './overnight/night.js';

const under = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [`${folder}/${path}`, text]));

/** Runs the one issue of `shop`, whose agent also runs `script` at the top of its worktree. */
async function runWith(script) {
  const workflow = { proof: 'commands', implement_host: 'command', max_repairs: 0 };
  const argv = ['sh', '-c', `cat >/dev/null; echo new > src/new.js; cd ..; ${script}`];
  const shop = {
    project: { test_cmd: 'true' },
    workflow,
    hosts: { command: { argv } },
    commands: { confidence_gate: { enabled: false } },
  };
  const billing = { project: { test_cmd: '! grep -rq BROKEN src' }, workflow: { proof: 'commands' } };
  const box = sandbox({
    ...under('shop', { '.ll/ll-config.json': shop, 'src/index.js': '', ...jobs(1) }),
    ...under('billing', { '.ll/ll-config.json': billing, 'src/index.js': '', [RULE_PATH]: RULE }),
  });
  const run = await box.run(['run', '--json'], { cwd: 'shop' });
  return run.json.issues?.[0] ?? run.stderr;
}

test('a sound change in a sibling project lands', async () => {
  expect(await runWith('echo sound > billing/src/index.js')).toMatchObject({ result: 'done' });
});

test.each([
  ['tests', 'echo BROKEN > billing/src/index.js', /in billing, .*grep -rq BROKEN/],
  ['rules', 'echo redis > billing/src/index.js', /in billing, .*no-redis/],
  ['protected files', `rm billing/${RULE_PATH}`, /in billing, .*no-redis\.json/],
])("a change that fails a sibling's %s does not land", async (_name, script, reason) => {
  expect(await runWith(script)).toMatchObject({ result: 'failed', reason: expect.stringMatching(reason) });
});

test('a change that belongs to no project is held', async () => {
  const held = [{ kind: 'outside-project', detail: expect.stringContaining('deploy.sh') }];
  expect(await runWith('echo x > deploy.sh')).toMatchObject({ result: 'waiting', held });
});
