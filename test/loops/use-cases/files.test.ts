// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are loop files
import { existsSync, readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { installLoop } from '../../../src/loops/use-cases/definitions.js';
import { startLoop } from '../../../src/loops/use-cases/run.js';
import { readLoopEvents, requireRun } from '../../../src/loops/use-cases/runs.js';
import { init } from '../../../src/setup/init/init.js';
import { sandbox } from '../../support/sandbox.js';
import { jumpingClock, loopOf } from '../run/harness.js';

async function opened(loop, files = {}) {
  const box = sandbox(
    { '.ll/ll-config.json': {}, '.loops/main.yaml': { name: 'main', ...loop }, ...files },
    { git: false },
  );
  const clock = jumpingClock();
  const project = await box.open({ clock });
  return { box, clock, project, run: (request) => startLoop(project, { loop: 'main', ...request }) };
}

test('an awkward title arrives as text wherever an action puts it, and in a sub-loop', async () => {
  const title = 'It\'s $(touch x) `touch x` "quoted" * ${context.n}';
  const action = [
    'echo ${context.input}; echo "${context.input}"; echo \'${context.input}\'; echo ${context.input:shell}',
    'cat <<END\n${context.input}\nEND',
    "cat <<'END'\n${context.input}\nEND",
  ].join('\n');
  const child = loopOf({ say: { action: 'echo "${context.who}"', capture: 'said', next: 'done' } });
  const states = {
    say: { action, capture: 'said', next: 'sub' },
    sub: { loop: 'child', with: { who: '${context.input}' }, on_yes: 'done', on_no: 'failed' },
  };
  const { box, run } = await opened(loopOf(states), {
    '.loops/child.yaml': { name: 'child', parameters: { who: { type: 'string', required: true } }, ...child },
  });
  const { captured } = await run({ input: title });
  expect(captured.said.output.split('\n')).toEqual(Array(6).fill(title));
  expect(captured.sub.said.output).toBe(title);
  expect(existsSync(box.path('x'))).toBe(false);
});

test('every namespace and suffix is filled in', async () => {
  const action = [
    'V=v; echo $${V} ${context.on} ${context.list} [${context.none}] [${context.absent?}] ${context.absent:default=a b}',
    'echo ${captured.first.output} ${prev.state} ${prev.exit_code} ${state.name} ${state.iteration} ${loop.name}',
    'test "${HOME}" = "$HOME" && test "${env.PATH}" = "$PATH"',
  ].join('\n');
  const states = {
    first: { action: 'echo one; exit 4', capture: 'first', next: 'second' },
    second: { action, capture: 'second', on_yes: 'done', on_no: 'failed' },
  };
  const { run } = await opened(loopOf(states, { context: { on: true, list: ['a'], none: null } }));
  expect(await run()).toMatchObject({
    status: 'succeeded',
    captured: { second: { output: "v True ['a'] [] [] a b\none first 4 second 2 main" } },
  });
});

test('retry_counter is yes while its count is under the limit, and counts afresh in each run', async () => {
  const counter = { fragment: 'retry_counter', with: { counter_key: 'fix', max_retries: 3 } };
  const states = {
    fix: { action: 'printf x >> tries; false', on_yes: 'done', on_no: 'again' },
    again: { ...counter, on_yes: 'fix', on_no: 'failed' },
  };
  const { box, run } = await opened(loopOf(states, { import: ['lib/common.yaml'] }));
  expect([(await run()).status, box.read('tries')]).toEqual(['failed', 'xxx']);
  expect([(await run()).status, box.read('tries')]).toEqual(['failed', 'xxxxxx']);
});

test('a distilling loop with max_iterations: 1 runs through, and moves its checkpoint only when the count rose', async () => {
  const count = (capture, next) => ({ action: 'wc -l < entries', capture, next });
  const states = {
    before: count('before', 'extract'),
    extract: { action: 'cat new >> entries; : > new; exit 1', timeout: 600, next: 'after' },
    after: {
      ...count('after'),
      evaluate: { type: 'output_numeric', operator: 'gt', target: '${captured.before.output}' },
      on_yes: 'mark',
      on_no: 'done',
    },
    mark: { action: 'date -u +%F > checkpoint', next: 'done' },
  };
  const { box, run } = await opened(loopOf(states, { max_iterations: 1, timeout: 900 }), { entries: 'a\n', new: '' });
  expect([(await run()).status, existsSync(box.path('checkpoint'))]).toEqual(['succeeded', false]);
  box.write({ new: 'b\n' });
  expect((await run()).status).toBe('succeeded');
  expect(box.read('checkpoint')).toMatch(/^\d{4}-\d\d-\d\d\n$/);
});

test('a run removes the folder of the one before only if that is empty', async () => {
  const note = { action: 'test -z "${context.input}" || touch ${context.run_dir}note', next: 'done' };
  const { box, clock, run } = await opened(loopOf({ note }, { context: { input: '' } }));
  const instances = [];
  for (const input of ['', 'write', '', '']) {
    instances.push((await run({ input })).instance);
    await clock.sleep(1000);
  }
  expect(readdirSync(box.path('.loops/runs')).sort()).toEqual(['.gitignore', instances[1], instances[3]]);
  const inOneSecond = [await run(), await run(), await run()];
  expect(new Set(inOneSecond.map(({ instance }) => instance)).size).toBe(3);
});

test('history gives the lines that actions printed, when asked', async () => {
  const { project, run } = await opened(loopOf({ say: { action: 'echo one; echo two', next: 'done' } }));
  await run();
  const lines = (filter) =>
    readLoopEvents(requireRun(project, 'main', 'latest'), filter).flatMap(({ line }) => line ?? []);
  expect(lines({ event: 'action_output' })).toEqual(['one', 'two']);
  expect(lines({ withOutput: true })).toEqual(['one', 'two']);
  expect(lines({})).toEqual([]);
});

test('loops_dir moves run folders, installed loops, the ignore rule and what diff_stall passes over', async () => {
  const work = {
    action: 'mkdir -p auto/tmp; echo x | tee -a auto/tmp/scratch > ${context.run_dir}note',
    evaluate: { type: 'diff_stall' },
    on_yes: 'work',
    on_no: 'done',
  };
  const box = sandbox({
    '.ll/ll-config.json': { loops: { loops_dir: './auto/' } },
    'auto/main.yaml': { name: 'main', ...loopOf({ work }, { max_steps: 3 }) },
  });
  const project = await box.open();
  await init(project, { yes: true });
  expect(box.read('.gitignore')).toContain('\nauto/runs/\n');
  expect(installLoop(project, { loop: 'autodev' }).path).toBe('auto/autodev.yaml');
  const { status, instance } = await startLoop(project, { loop: 'main' });
  expect([status, box.read(`auto/runs/${instance}/note`)]).toEqual(['succeeded', 'x\n']);
  expect(existsSync(box.path('.loops'))).toBe(false);
});
