import { expect, onTestFinished, test } from 'vitest';
import { FLAG } from '../../loops/actions/serve.js';
import { loopOf } from '../../loops/run/harness.js';
import { sandbox } from '../../support/sandbox.js';
import { scriptedModel } from '../../support/scripted-model.js';
import { issue, OPTIONS } from '../../workflow/run/backlog.js';

const file = (name, states, more) => ({ [`.loops/${name}.yaml`]: { name, ...loopOf(states, more) } });
const QUICK = file('quick', { a: { action: 'echo hello', next: 'b' }, b: { action: 'true', next: 'done' } });

test('--model takes prompts, --llm-model judges, a resume keeps both, and --no-llm asks neither', async () => {
  const verdict = { verdict: 'yes', confidence: 0.9, reason: 'It says so.', evidence: 'All is well' };
  const model = await scriptedModel(({ schema }) => (schema ? verdict : 'All is well.'));
  const box = sandbox(
    file('review', {
      pause: { ask: 'Go on?', next: 'look' },
      look: { action: 'Review it.', action_type: 'prompt', on_yes: 'done', on_no: 'failed' },
    }),
  );
  const run = (...args) => box.run(args, { program: 'll-loop', env: model.env });
  expect(await run('run', 'review', '--no-llm')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('--no-llm'),
  });
  expect((await run('run', 'review', '--model', 'writer', '--llm-model', 'judge')).code).toBe(3);
  expect((await run('answer', 'review', 'yes', '--resume')).code).toBe(0);
  expect(model.requests.map(({ body }) => body.model)).toEqual(['writer', 'judge']);
});

test('--delay waits between steps, and -f prints the progress to stdout', async () => {
  const box = sandbox(QUICK);
  const { stdout, stderr } = await box.run(['loop', 'run', 'quick', '-f', '--delay', '0.3']);
  expect([stdout.includes('| hello'), stderr.includes('| hello')]).toEqual([true, false]);
  expect((await box.run(['loop', 'status', 'quick', '--json'])).json.accumulated_ms).toBeGreaterThan(250);
  expect((await box.run(['loop', 'history', 'quick', 'latest', '-v'])).stdout).toMatch(/action_output +hello/);
  expect((await box.run(['loop', 'run', 'quick', '--delay', 'soon'])).code).toBe(2);
});

test('--no-lock runs beside a loop that holds the project', async () => {
  const box = sandbox({ ...QUICK, ...file('slow', { wait: { action: 'sleep 30', next: 'done' } }) });
  onTestFinished(() => box.run(['loop', 'stop', 'slow']));
  await box.run(['loop', 'run', 'slow', '-b']);
  expect((await box.run(['loop', 'run', 'quick'])).stderr).toContain('overlaps');
  expect((await box.run(['loop', 'run', 'quick', '--no-lock'])).code).toBe(0);
});

test('a run points to the inbox only when a question waits there', async () => {
  const box = sandbox({ '.ll/ll-config.json': {}, ...issue(1, { scored: false }) });
  const refine = (id) => box.run(['loop', 'run', 'refine-to-ready-issue', id]);
  const weak = await refine('FEAT-001');
  expect([weak.code, weak.stderr]).toEqual([3, expect.stringContaining('No question waits.')]);
  expect(weak.stderr).not.toContain('tiebreak inbox');
  box.write(issue(2, { fields: FLAG, body: OPTIONS }));
  expect((await refine('FEAT-002')).stderr).toContain('`tiebreak inbox` lists');
});
