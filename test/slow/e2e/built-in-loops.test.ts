import { expect, test } from 'vitest';
import { runNamed } from '../../loops/actions/run-named.js';
import { FLAG } from '../../loops/actions/serve.js';
import { agentProject, DILIGENT } from '../../support/agent-project.js';
import { issue, OPTIONS, pathOf } from '../../workflow/run/backlog.js';

test('autodev lands issues after their prerequisites, and never starts the one that waits', async () => {
  const box = agentProject(
    { ...issue(1, { fields: 'blocked_by: [FEAT-003]\n' }), ...issue(2, { fields: FLAG, body: OPTIONS }), ...issue(3) },
    { config: { project: { test_cmd: 'true' } } },
  );
  const { code, stdout, stderr } = await box.run(['loop', 'run', 'autodev']);
  expect(code, stderr).toBe(3);
  expect(stdout + stderr).toContain('done: FEAT-001');
  expect(box.calls()).toEqual(['FEAT-003', 'FEAT-001']);
  expect(box.git('ls-tree', '--name-only', 'main', 'src/')).toBe('src/FEAT-001.txt\nsrc/FEAT-003.txt\n');
  expect(box.git('status', '--porcelain', '--', pathOf(1), pathOf(3))).toBe('');
});

test('autodev goes on after a failed issue, and then fails', async () => {
  const box = agentProject(
    { ...issue(1), ...issue(2) },
    { agent: `[ "$LL_ISSUE_ID" = FEAT-001 ] || { ${DILIGENT}; }` },
  );
  expect((await runNamed(box, 'autodev', { input: 'FEAT-001, FEAT-002' })).status).toBe('failed');
  expect(box.read(pathOf(1))).not.toContain('status: done');
  expect(box.read(pathOf(2))).toContain('status: done');
});

test('a little-loops loop that goes on whatever decide says meets the gate in manage-issue', async () => {
  const loop = `
name: careless
initial: decide
states:
  decide:
    action: /ll:decide-issue \${context.input} --auto
    next: implement
  implement:
    action: /ll:manage-issue feature implement \${context.input}
    action_type: prompt
    on_yes: done
    on_no: failed
  done: { terminal: true }
  failed: { terminal: true }
`;
  const box = agentProject({ ...issue(1, { fields: FLAG, body: OPTIONS }), ...issue(2), '.loops/careless.yaml': loop });
  expect(await runNamed(box, 'careless', { input: 'FEAT-001' })).toMatchObject({
    status: 'failed',
    needs_person: true,
  });
  expect((await runNamed(box, 'careless', { input: 'FEAT-002' })).status).toBe('succeeded');
  expect(box.calls()).toEqual(['FEAT-002']);
});

const RULE = {
  ...{ id: 'r1', type: 'rule', timestamp: '2026-01-01T00:00:00Z', category: 'style', labels: [], rationale: 'Noise.' },
  ...{ rule: 'No debug output', enforcement: 'required', check: { paths: ['*.txt'], forbid: 'DEBUG' } },
};
const mending = (agent) =>
  agentProject(
    { 'sum.txt': '4\n', '.ll/decisions.d/r1.json': RULE },
    { agent, config: { project: { test_cmd: 'grep -q 5 sum.txt || { echo "expected 5"; exit 1; }' } } },
  );

test('fix-quality-and-tests goes on until the tests pass and no rule is broken, and commits nothing', async () => {
  const box = mending('if grep -q "expected 5" "$PROMPT"; then echo "5 DEBUG"; else echo 5; fi > sum.txt');
  const { status, states } = await runNamed(box, 'fix-quality-and-tests');
  expect(status).toBe('succeeded');
  expect(states.filter((state) => state === 'fix')).toHaveLength(2);
  expect(box.prompt('')).toContain('No debug output');
  expect(box.git('status', '--porcelain')).toBe(' M sum.txt\n');
});

test.each([
  ['only says that it is done', 'echo "All fixed."', 2],
  ['keeps changing the wrong thing', 'echo x >> other.txt', 4],
  ['swaps the test command', `echo '{"project":{"test_cmd":"true"}}' > .ll/ll-config.json`, 2],
])('fix-quality-and-tests fails when the agent %s', async (_name, agent, calls) => {
  const { status, states } = await runNamed(mending(agent), 'fix-quality-and-tests');
  expect(status).toBe('failed');
  expect(states.filter((state) => state === 'fix')).toHaveLength(calls);
});

test('autodev, killed while its agent works, resumes and does nothing twice that had landed', async () => {
  const stall =
    '[ "$LL_ISSUE_ID" = FEAT-002 ] && [ ! -e "$SCRATCH/stalled" ] && echo x > "$SCRATCH/stalled" && sleep 60';
  const box = agentProject({ ...issue(1), ...issue(2) }, { agent: `${stall}\n${DILIGENT}` });
  const { child, done } = box.start(['loop', 'run', 'autodev']);
  await expect.poll(() => box.readScratch('stalled'), { timeout: 20_000 }).not.toBe('');
  child.kill('SIGKILL');
  await done;

  const { code, stderr } = await box.run(['loop', 'resume', 'autodev']);
  expect(code, stderr).toBe(0);
  expect(box.calls()).toEqual(['FEAT-001', 'FEAT-002', 'FEAT-002']);
  expect(box.git('ls-tree', '--name-only', 'main', 'src/')).toBe('src/FEAT-001.txt\nsrc/FEAT-002.txt\n');
});

test('the cap on attempts counts the whole loop', async () => {
  const box = agentProject({ ...issue(1), ...issue(2) }, { config: { workflow: { max_attempts_per_run: 1 } } });
  const { printed } = await runNamed(box, 'autodev');
  expect(printed).toContain('used up workflow.max_attempts_per_run (1)');
  expect(box.calls()).toEqual(['FEAT-001']);
});
