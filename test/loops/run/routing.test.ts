// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are a loop's references
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { toNodeId } from '../../../src/loops/run/drive-loop.js';
import { jumpingClock, loopOf, runStates, withLoops } from './harness.js';

const end = { terminal: true };
const ended = (status, terminated_by, iterations) => ({ status, terminated_by, iterations });

describe('routing', () => {
  test.each([
    ['exit 0', { on_success: 'done', on_failure: 'failed' }, 'done'],
    ['exit 1', { on_yes: 'done', on_no: 'failed', on_error: 'other' }, 'failed'],
    ['exit 1', { on_yes: 'done', on_error: 'other' }, 'other'],
    ['exit 7', { next: 'done' }, 'done'],
    ['exit 7', { next: 'done', on_error: 'other' }, 'other'],
    ['exit 1', { route: { yes: 'done', _: 'other', _error: 'failed' } }, 'other'],
    ['exit 2', { route: { yes: 'done', _error: 'failed' } }, 'failed'],
    ['echo odd', { evaluate: { type: 'classify' }, on_odd: 'other', on_error: 'failed' }, 'other'],
    ['echo constructor', { evaluate: { type: 'classify' }, route: { a: 'done', _: 'other' } }, 'other'],
    ['echo other', { capture: 'where', next: '${captured.where.output}' }, 'other'],
  ])('%s with %j leads to %s', async (action, keys, final_state) => {
    const status = final_state === 'failed' ? 'failed' : 'succeeded';
    expect(await runStates({ a: { action, ...keys }, other: end })).toMatchObject({ final_state, status });
  });

  test.each([
    [{ action: 'echo oops >&2; exit 3', on_yes: 'done', on_no: 'failed' }, /"error" has no route.*oops/],
    [{ action: 'echo nowhere', capture: 'x', next: '${captured.x.output}' }, /"nowhere", which is no state/],
    [{ action: 'echo ${env.NOT_SET_ANYWHERE}', next: 'done', on_error: 'done' }, /state a of main.*has no value/],
  ])('%j ends with an error', async (a, reason) => {
    expect(await runStates({ a })).toMatchObject({ status: 'error', reason: expect.stringMatching(reason) });
  });

  test('any text can name a state', async () => {
    const names = ['a.b', '#x y', '*', 'constructor', 'halted', 'xstate.init', 'é\\'];
    const states = names.map((name, index) => [name, { step: 'count', next: names[index + 1] ?? 'done' }]);
    expect(await runStates(Object.fromEntries(states))).toMatchObject(ended('succeeded', 'terminal', names.length));
    const distinct = (one, other) =>
      (toNodeId(one) === toNodeId(other)) === (one === other) && !/[.#*]/.test(toNodeId(one));
    fc.assert(fc.property(fc.string(), fc.string(), distinct), { seed: 1 });
  });

  test('a capture holds the result, and a state with no action judges the one before', async () => {
    const { captured, status } = await runStates({
      a: { action: "printf '7\\n\\n'; echo note >&2", capture: 'n', on_yes: 'b', on_no: 'failed' },
      b: { evaluate: { type: 'output_numeric', target: 7 }, on_yes: 'done', on_no: 'failed' },
    });
    expect(status).toBe('succeeded');
    expect(captured.n).toMatchObject({ output: '7', stderr: 'note\n', exit_code: 0, verdict: 'yes' });
  });
});

describe('limits', () => {
  const spin = { a: { step: 'count', next: 'a' } };
  const failing = (more) => ({ a: { action: 'exit 1', on_yes: 'done', on_no: '$current', ...more } });

  test.each([
    [spin, { max_steps: 4 }, ended('exhausted', 'max_steps', 4)],
    [spin, { max_steps: 2, on_max_steps: 'done' }, { ...ended('exhausted', 'max_steps', 2), final_state: 'done' }],
    [
      { ...spin, z: { step: 'count', next: 'done' } },
      { max_steps: 2, on_max_steps: 'z' },
      ended('exhausted', 'max_steps', 3),
    ],
    [{ a: { step: 'count', next: 'done' } }, { max_steps: 1 }, ended('succeeded', 'terminal', 1)],
    [spin, { max_edge_revisits: 3 }, ended('exhausted', 'cycle_detected', 4)],
    [
      { a: { step: 'count', next: 'done' } },
      { maintain: true, max_steps: 9, max_iterations: 3 },
      ended('exhausted', 'max_iterations', 3),
    ],
    [failing({ max_retries: 2, on_retry_exhausted: 'failed' }), {}, ended('failed', 'terminal', 3)],
    [
      failing({ max_retries: 2, on_retry_exhausted: 'failed', retryable_exit_codes: [75] }),
      {},
      ended('failed', 'terminal', 1),
    ],
    [failing(), { circuit: { repeated_failure: { window: 2 } } }, ended('exhausted', 'stall_detected', 2)],
    [
      failing(),
      { circuit: { repeated_failure: { window: 2, on_repeated_failure: 'failed' } } },
      ended('failed', 'terminal', 2),
    ],
    [{ a: { step: 'count', with: { limit: 3 }, on_yes: 'a', on_no: 'done' } }, {}, ended('succeeded', 'terminal', 3)],
  ])('%j under %j', async (states, limits, expected) => {
    expect(await runStates(states, limits)).toMatchObject(expected);
  });

  test('backoff pauses between steps, and counts towards the timeout', async () => {
    const clock = jumpingClock();
    expect(await runStates(spin, { backoff: 4, timeout: 10 }, { clock })).toMatchObject(
      ended('timed_out', 'timeout', 4),
    );
    expect(clock.slept).toEqual([4000, 4000, 4000]);
  });
});

describe('context', () => {
  const shown = { a: { action: 'echo "${context.who}/${context.n}"', capture: 'out', next: 'done' } };
  const more = { input_key: 'who', required_inputs: ['who'], parameters: { n: { type: 'integer', default: 1 } } };

  test.each([
    [{ input: 'me' }, 'me/1'],
    [{ input: '{"who": "you", "n": 2, "stray": 1}' }, 'you/2'],
    [{ input: '{"stray": 1}', context: { n: '03' } }, '{"stray": 1}/3'],
  ])('%j gives %s', async (request, output) => {
    const { run } = await withLoops({ main: loopOf(shown, more) });
    expect((await run(request)).captured.out.output).toBe(output);
  });

  test('a missing or mistyped input is refused before anything is written', async () => {
    const { run, box } = await withLoops({ main: loopOf(shown, more) });
    await expect(run()).rejects.toThrow('needs a value for who');
    await expect(run({ input: 'me', context: { n: '1.5' } })).rejects.toThrow('must be an integer, but is "1.5"');
    expect(Object.keys(box.snapshot()).filter((path) => path.includes('runs'))).toEqual([]);
  });

  test('each run has a folder of its own that git ignores', async () => {
    const a = { action: 'echo ${state.name} ${context.readiness_threshold} > ${context.run_dir}note', next: 'done' };
    const { run, box } = await withLoops({ main: loopOf({ a }) }, { clock: jumpingClock() });
    expect([(await run()).instance, (await run()).instance]).toEqual([
      'main-20260102T030405',
      'main-20260102T030405-2',
    ]);
    expect(box.read('.loops/runs/main-20260102T030405-2/note')).toBe('a 85\n');
    expect(box.read('.loops/runs/.gitignore')).toBe('*\n');
  });
});

describe('sub-loops', () => {
  const routes = { on_yes: 'done', on_no: 'failed' };

  test.each([
    [{ action: 'true', next: 'done' }, {}, 'done'],
    [{ action: 'true', next: 'failed' }, { on_error: 'other' }, 'failed'],
    [{ action: 'exit 9', ...routes }, { on_error: 'other' }, 'other'],
    [{ action: 'exit 9', ...routes }, {}, 'failed'],
    [{ step: 'count', next: 'a' }, { on_timeout: 'other' }, 'other'],
    [{ step: 'count', next: 'a' }, { on_error: 'other' }, 'failed'],
  ])('a child of %j under %j leads to %s', async (a, more, final_state) => {
    const main = loopOf({ sub: { loop: 'child', ...routes, ...more }, other: end });
    const { run } = await withLoops({ main, child: loopOf({ a }, { max_steps: 2 }) });
    expect(await run()).toMatchObject({ final_state, iterations: 1 });
  });

  test('context goes in, the defaults of the child win over passthrough, and captures come back', async () => {
    const action = 'echo ${context.a} ${context.b} ${context.c} ${captured.first.output} ${context.first}';
    const child = loopOf({ say: { action, capture: 'said', next: 'done' } }, { context: { b: 'own', c: 'own' } });
    const sub = { loop: '${context.which}', context_passthrough: true, with: { c: '${context.a}!' }, next: 'done' };
    const first = { action: 'echo 1', capture: 'first', next: 'sub' };
    const main = loopOf({ first, sub }, { context: { which: 'child', a: 'A', b: 'B' } });
    const { captured } = await (await withLoops({ main, child })).run();
    expect(captured.sub).toEqual({ said: expect.objectContaining({ output: 'A own A! 1 1' }) });
  });

  test('a loop that names itself through a value stops at the depth limit', async () => {
    const main = loopOf({ a: { loop: '${context.me}', ...routes } }, { context: { me: 'main' } });
    const { run, box } = await withLoops({ main });
    expect((await run()).status).toBe('failed');
    expect(box.warnings.at(-1).message).toMatch(/nested over \d+ deep/);
  });
});
