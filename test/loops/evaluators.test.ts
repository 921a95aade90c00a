import { expect, test } from 'vitest';
import { loopServices } from '../../src/loops/actions/services.js';
import { requireLoop } from '../../src/loops/definition/load-loop.js';
import { runLoop } from '../../src/loops/run/run-loop.js';
import { sandbox } from '../support/sandbox.js';
import { scriptedModel } from '../support/scripted-model.js';

/** Prints the next line of the file `feed` at each visit. */
const FEED = 'echo >> .visits; sed -n "$(wc -l < .visits | tr -d \' \')p" feed';

/** A loop file whose state `check` has these keys. `run` gives the status, and the verdicts in order. */
async function loopWith(keys, { feed = [], more = '', env, git = false } = {}) {
  const text = `name: x
initial: check
context: {limit: 3}
states:
  check:
${keys.replace(/^/gm, '    ')}
  done: {terminal: true}
${more}`;
  const box = sandbox({ '.loops/x.yaml': text, feed: `${feed.join('\n')}\n` }, { git });
  const project = await box.open({ exactRoot: true, env: { PATH: process.env.PATH, ...env } });
  const services = await loopServices(project);
  const loop = requireLoop(project, 'x', { steps: services.steps });
  return async function run(request = {}, stopAt = undefined) {
    const verdicts = [];
    const stop = new AbortController();
    const onEvent = ({ event, verdict }) => {
      if (event === 'evaluate') verdicts.push(verdict);
      if (event === 'route' && verdicts.length === stopAt) stop.abort();
    };
    const { status, reason } = await runLoop(project, loop, request, services, { onEvent, signal: stop.signal });
    return { status, reason, verdicts: verdicts.join(' ') };
  };
}

const UNTIL_YES = 'on_yes: done\non_no: check\non_error: check';
const UNTIL_NO = 'on_yes: check\non_no: done';
const UNTIL_STALL = 'route: {progress: check, stall: done, target: done}';
const fed = (evaluator, routes) => `action: ${FEED}\nevaluate: ${evaluator}\n${routes}`;

test.each([
  [
    "{type: output_contains, pattern: '(?i)^\\d+ passed$', error_patterns: [Traceback]}",
    ['1 failed', 'Traceback', '2 PASSED'],
    UNTIL_YES,
    'no error yes',
  ],
  [
    "{type: output_numeric, key: bugs, operator: lt, target: '${context.limit}'}",
    ['bugs=3', 'none', 'bugs=2'],
    UNTIL_YES,
    'no error yes',
  ],
  [
    '{type: output_json, path: runs.0.ok, target: true}',
    ['{"runs":[{"ok":false}]}', '{}', '{"runs":[{"ok":true}]}'],
    UNTIL_YES,
    'no error yes',
  ],
  ['{type: classify}', ['again', 'odd', 'ship'], 'route: {ship: done, _: check}', 'again odd ship'],
  ['{type: convergence, target: 0}', [9, 4, 0], UNTIL_STALL, 'progress progress target'],
  ['{type: score_stall, max_stall: 2}', [1, 5, 5, 4], UNTIL_NO, 'yes yes yes no'],
])('a loop is routed by %s', async (evaluator, feed, routes, verdicts) => {
  const run = await loopWith(fed(evaluator, routes), { feed });
  expect(await run()).toMatchObject({ status: 'succeeded', verdicts });
});

test('a shell action is judged by its exit code', async () => {
  const run = await loopWith(`action: exit $(${FEED})\n${UNTIL_YES}`, { feed: [1, 2, 0] });
  expect(await run()).toMatchObject({ status: 'succeeded', verdicts: 'no error yes' });
});

test('diff_stall ends a loop whose edits have stopped', async () => {
  const action = 'grep -qs xx work || printf x >> work; date +%N > ${context.run_dir}note';
  const run = await loopWith(`action: ${action}\nevaluate: {type: diff_stall}\n${UNTIL_NO}`, { git: true });
  expect(await run()).toMatchObject({ status: 'succeeded', verdicts: 'yes yes no' });
});

test("score_stall reads the history in the run's folder", async () => {
  const action = `echo "$(${FEED})" >> \${context.run_dir}.score_history`;
  const run = await loopWith(`action: ${action}\nevaluate: {type: score_stall}\n${UNTIL_NO}`, { feed: [1, 2, 2] });
  expect(await run()).toMatchObject({ status: 'succeeded', verdicts: 'yes yes no' });
});

test('a state without an action judges its source', async () => {
  const more = "  read:\n    evaluate: {type: classify, source: '${captured.kind.output}'}\n    route: {bug: done}\n";
  const run = await loopWith('action: echo bug\ncapture: kind\nnext: read', { more });
  expect(await run()).toMatchObject({ status: 'succeeded', verdicts: 'bug' });
});

test('an evaluator remembers across a stop and a resume', async () => {
  const run = await loopWith(fed('{type: convergence, target: 0}', UNTIL_STALL), { feed: [5, 5, 5] });
  expect(await run({}, 1)).toMatchObject({ status: 'stopped', verdicts: 'progress' });
  expect(await run({ resume: true })).toMatchObject({ status: 'succeeded', verdicts: 'stall' });
});

test('an error without a route ends the run with its cause', async () => {
  const run = await loopWith(fed('{type: output_numeric, target: 0}', UNTIL_NO), { feed: ['many'] });
  expect(await run()).toMatchObject({ status: 'error', reason: expect.stringContaining('"many", not a number') });
});

test('a prompt is judged by the model, whose yes needs a true quote', async () => {
  const quotes = ['all is well', 'fixed the typo'];
  const { env } = await scriptedModel(({ step }) =>
    step === 'judge' ? { verdict: 'yes', confidence: 1, reason: '', evidence: quotes.shift() } : 'I fixed the typo.',
  );
  const run = await loopWith(`action: Fix the typo\naction_type: prompt\n${UNTIL_YES}`, { env });
  expect(await run()).toMatchObject({ status: 'succeeded', verdicts: 'no yes' });
});

test("the judge routes by a loop's own schema and confidence", async () => {
  const { env } = await scriptedModel([0.3, 0.9].map((confidence) => ({ verdict: 'ship', confidence })));
  const schema = '{properties: {verdict: {enum: [ship, hold]}, confidence: {type: number}}}';
  const evaluator = `{type: llm_structured, uncertain_suffix: true, schema: ${schema}}`;
  const run = await loopWith(fed(evaluator, 'route: {ship: done, _: check}'), { env });
  expect(await run()).toMatchObject({ status: 'succeeded', verdicts: 'ship_uncertain ship' });
});
