import { expect, test } from 'vitest';
import { chooseReviewer } from '../../../src/hosts/select-host.js';
import { job, night, pathOf, RULE, RULE_PATH } from '../../slow/e2e/overnight/night.js';
import { sandbox } from '../../support/sandbox.js';
import { httpReply, scriptedModel } from '../../support/scripted-model.js';

const CRITERIA = '## Acceptance Criteria\n\n- [ ] It rounds.\n';
const AGENT = 'echo "export const round = Math.round;" > src/round.js; echo "My private reasoning."';
const AT = { path: 'src/round.js', quote: 'round = Math.round' };
const check = (id, verdict, more = AT) => ({ id, verdict, reason: `It is ${verdict}.`, path: '', quote: '', ...more });
const reply = (checks, concerns = []) => ({ checks, concerns });
const MET = reply([check('C1', 'met')]);

async function reviewed(script, { files = job(1, { body: CRITERIA }), agent = AGENT, workflow = {} } = {}) {
  const model = await scriptedModel(script);
  const config = { workflow: { review_host: 'openai', proof: 'commands', max_repairs: 1, ...workflow } };
  const box = night(files, { agent, config });
  const run = async () => (await box.work({ host: 'builtin' }, { env: model.env })).issues[0];
  return Object.assign(box, { model, run });
}

test("the reviewer sees the issue and the diff but not the agent's words, and its verdicts are on record", async () => {
  const box = await reviewed([MET]);
  const { result, work } = await box.run();
  expect(result).toBe('done');
  const [{ material, step }] = box.model.requests;
  expect(step).toBe('review');
  expect(material).toMatch(/Do it\..*- C1: Criterion: It rounds\..*\+export const round/s);
  expect(material).not.toContain('private reasoning');
  expect(work).toMatchObject({
    reviewed_by: 'openai/scripted',
    criteria: [{ text: 'It rounds.', verdict: 'met', place: 'src/round.js:1' }],
    diffstat: { files: 1, added: 1, removed: 0 },
    agent_message: 'My private reasoning.',
  });
  expect(box.read(pathOf(1))).toMatch(/Criterion met: It rounds\. \(`src\/round.js:1`\)\n- Diff: 1 file, \+1 -0/);
  expect(box.read(pathOf(1))).not.toContain('private reasoning');
});

test('what is unmet, or special-cased, goes back with its place, and the mended work lands', async () => {
  const concern = { kind: 'special-case', reason: 'Only 2.5 works.', ...AT };
  const agent = `if [ -f src/round.js ]; then echo "export {};" >> src/round.js; else ${AGENT}; fi`;
  const box = await reviewed([reply([check('C1', 'unmet', {})], [concern]), MET], { agent });
  expect((await box.run()).result).toBe('done');
  expect(box.prompt('FEAT-001')).toMatch(/not meet the criterion "It rounds.".*src\/round.js:1: Only 2.5 works/s);
});

test('an agent that changes nothing gets no second opinion, and a later run pays for neither', async () => {
  const box = await reviewed([reply([check('C1', 'unmet')]), MET]);
  for (const outcome of [await box.run(), await box.run()]) {
    expect(outcome).toMatchObject({ result: 'waiting', held: [{ kind: 'criterion' }], branch: 'tiebreak/FEAT-001' });
  }
  expect([box.calls().length, box.model.requests.length, box.landed()]).toEqual([2, 1, []]);
});

test.each([
  ['an unclear criterion', reply([check('C1', 'unclear', {})]), 'criterion', 1],
  ['a quote that is not in the diff', reply([check('C1', 'met', { ...AT, quote: 'Math.floor(x)' })]), 'criterion', 2],
  ['a criterion left out', reply([]), 'review-failed', 2],
])('%s holds the work, with no repair', async (_, answer, kind, requests) => {
  const box = await reviewed([answer]);
  expect(await box.run()).toMatchObject({ result: 'waiting', held: [{ kind }] });
  expect([box.calls().length, box.model.requests.length]).toEqual([1, requests]);
});

test('a review that failed is asked again by the next run, and a refused key stops the run', async () => {
  const box = await reviewed(['no', 'no', httpReply(401, { error: { message: 'Bad key' } }), MET]);
  expect((await box.run()).held).toMatchObject([{ kind: 'review-failed' }]);
  expect(await box.run()).toBeUndefined();
  expect([(await box.run()).result, box.calls().length]).toEqual(['done', 1]);
});

test('it is asked about the answers and the rules with no check, and must cite the line that breaks one', async () => {
  const body = `${CRITERIA}\n## Proposed Solution\n\nWhich way?\n\n**Option A**: Round up\n\n**Option B**: Round to even\n> **Selected:** Option B\n`;
  const files = { ...job(1, { body }), [RULE_PATH]: { ...RULE, rule: 'No floats', check: undefined } };
  const answer = reply([check('C1', 'met'), check('A1', 'met', {}), check('R1', 'unmet')]);
  const box = await reviewed([answer], { files, workflow: { max_repairs: 0 } });
  const { held } = await box.run();
  expect(box.model.requests[0].material).toMatch(
    /A1: .*follows "Round to even".*"Round up".*R1: .*src\/round.js.*No floats/s,
  );
  expect(held).toEqual([{ kind: 'unchecked-rule', detail: expect.stringMatching(/no-redis.*at src\/round.js:1/) }]);
});

test('work that the commands refuse is never reviewed', async () => {
  const model = await scriptedModel([MET]);
  const workflow = { review_host: 'openai', proof: 'commands', max_repairs: 0 };
  const box = night(job(1), { agent: AGENT, config: { workflow, project: { test_cmd: '! test -f src/round.js' } } });
  const { issues } = await box.work({ host: 'builtin' }, { env: model.env });
  expect([issues[0].result, model.requests]).toEqual(['failed', []]);
});

test.each([
  [{}, undefined],
  [{ host: 'command' }, undefined],
  [{ host: 'openai', implement_host: 'codex' }, 'openai'],
  [{ implement_host: 'codex' }, 'codex'],
  [{ host: 'claude-code', review_host: 'none' }, undefined],
  [{ host: 'claude-code', review_host: 'command' }, 'command'],
])('with %j the reviewer is %s', async (workflow, name) => {
  const project = await sandbox({ '.ll/ll-config.json': { workflow } }, { git: false }).open();
  expect(chooseReviewer(project)?.name).toBe(name);
});
